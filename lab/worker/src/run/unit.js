// ABAP Unit: runs the test classes of one class, report or function group, each in an internal session of its own.

import { FailedAssertion, tolerated } from "./assertions.js";
import { database } from "./database.js";
import { dumpOf, stackOf } from "./dump.js";
import { isException } from "./errors.js";
import { startSession } from "./load.js";
import { ErrorMessage } from "./messages.js";
import { unitOf } from "./objects.js";
import { abap } from "./runtime.js";
import { noticed, prepare } from "./stack.js";

/** @import { Session, TestClass } from "../protocol.js" */

/**
 * @param {Session} session
 * @param {{ name: string, type: string, risks: string[], durations: string[] }} job
 */
export async function runTests(session, job) {
  const unit = unitOf(job.name, [job.type], true);
  const classes = [];
  for (const test of unit?.tests ?? []) {
    const head = { name: test.name, risk: test.risk, duration: test.duration };
    if (!job.risks.includes(test.risk) || !job.durations.includes(test.duration)) {
      const limit = job.risks.includes(test.risk) ? "duration" : "risk level";
      const title = `No execution, ${limit} of test class exceeds upper limit`;
      classes.push({ ...head, alerts: [{ kind: "warning", severity: "tolerable", title }] });
      continue;
    }
    try {
      startSession(session, unit);
      classes.push({ ...head, ...(await runClass(abap.Classes[`${job.type}-${job.name}-${test.name}`], test)) });
    } catch (failure) {
      // A runtime error ends the session, and the results of the methods before it are lost with it.
      classes.push({ ...head, dump: await dumpOf(noticed(failure)) });
    }
    await database().rollback();
    await database().onDoubles("DROP TABLE");
  }
  return { classes, findings: unit?.findings };
}

/**
 * @param {any} type
 * @param {TestClass} test
 */
async function runClass(type, test) {
  await prepare(type);
  const alerts = await alertsOf(() => type.class_setup?.());
  if (alerts.length > 0) return { alerts };
  const methods = [];
  for (const name of test.methods) {
    const started = performance.now();
    /** @type {any} */
    let instance;
    const found = await alertsOf(async () => {
      instance = await new type().constructor_();
      await call(instance, "setup");
      await call(instance, name.toLowerCase());
    });
    if (instance) found.push(...(await alertsOf(() => call(instance, "teardown"))));
    methods.push({ name, seconds: Math.round(performance.now() - started) / 1000, alerts: found });
  }
  return { methods, alerts: await alertsOf(() => type.class_teardown?.()) };
}

/**
 * Calls a method of any visibility, if the class or one of its superclasses has it.
 * @param {any} instance
 * @param {string} name
 */
async function call(instance, name) {
  let friends = instance.FRIENDS_ACCESS_INSTANCE;
  while (friends && !friends[name]) friends = friends.SUPER;
  await (friends?.[name] ?? instance[name])?.call(instance);
}

/**
 * Runs a step and reports its failed assertions and exceptions. Runtime errors pass through.
 * @param {() => Promise<unknown>} step
 */
async function alertsOf(step) {
  tolerated.length = 0;
  /** @type {any[]} */
  const ending = [];
  try {
    await step();
  } catch (thrown) {
    ending.push(noticed(thrown));
  }
  const alerts = [];
  for (const failure of [...tolerated, ...ending]) {
    if (failure instanceof FailedAssertion) {
      alerts.push({ ...failure.alert, stack: stackOf(failure) });
    } else if (failure instanceof ErrorMessage) {
      const alert = {
        kind: "exception",
        severity: "critical",
        title: "Unexpected error message",
        details: [failure.reason],
      };
      alerts.push({ ...alert, stack: stackOf(failure) });
    } else if (failure.error === "LAB_NOT_SUPPORTED") {
      // SAP would not have dumped here, so the other methods of the class still run.
      const title = `Exception Error <${failure.error}>`;
      alerts.push({
        kind: "exception",
        severity: "critical",
        title,
        details: [failure.reason],
        stack: stackOf(failure),
      });
    } else if (isException(failure)) {
      const { error, exceptions } = await dumpOf(failure);
      const details = [exceptions[0].text, `Exception ${exceptions[0].class} was not caught`];
      alerts.push({
        kind: "exception",
        severity: "critical",
        title: `Exception Error <${error}>`,
        details,
        stack: stackOf(failure),
      });
    } else {
      throw failure;
    }
  }
  return alerts;
}
