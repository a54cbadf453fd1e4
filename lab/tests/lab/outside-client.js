// Repairs the pricing class with the npm client abap-adt-api, and prints what that client understood on the way.

import { ADTClient, session_types } from "abap-adt-api";

const [url, user, password, trigger] = process.argv.slice(2);
const client = new ADTClient(url, user, password, "001", "EN");
const object = "/sap/bc/adt/oo/classes/zcl_dl_pricing";
const source = `${object}/source/main`;
const seen = {};

async function underLock(target, work) {
  client.stateful = session_types.stateful;
  const { LOCK_HANDLE } = await client.lock(target);
  await work(LOCK_HANDLE);
  await client.unLock(target, LOCK_HANDLE);
  client.stateful = session_types.stateless;
}

async function writeAndActivate(text) {
  await underLock(object, (handle) => client.setObjectSource(source, text, handle));
  return (await client.activate("ZCL_DL_PRICING", object)).success;
}

await client.login();
// The request dumps, which the feed shows next.
await client.runClass(trigger).catch(() => {});
seen.dumps = (await client.dumps(`and( equals( user, ${user} ) )`)).dumps.map((dump) => dump.categories[0].term);
seen.found = (await client.searchObject("ZCL_DL_PR*", "CLAS")).map((hit) => hit["adtcore:name"]);
seen.includes = (await client.objectStructure(object)).includes.length;
const usages = await client.usageReferences(object);
seen.users = usages.filter((usage) => usage["adtcore:type"]).map((usage) => usage["adtcore:name"]);
seen.transport = (await client.transportInfo(source)).DLVUNIT;

const original = await client.getObjectSource(source);
const broken = original.replace("= <ls_tier>-percent", "= lv_nothing");
seen.checked = (await client.syntaxCheck(source, source, broken)).map((message) => message.severity);
seen.brokenActivates = await writeAndActivate(broken);
seen.inactive = (await client.inactiveObjects()).map((entry) => entry.object["adtcore:name"]);
seen.fixedActivates = await writeAndActivate(original.replace("rv_percent = <", "CHECK sy-subrc = 0. $&"));
seen.revisions = (await client.revisions(object)).length;

const methods = (await client.unitTestRun(object)).flatMap((testClass) => testClass.testmethods);
seen.tests = Object.fromEntries(methods.map((method) => [method["adtcore:name"], method.alerts.length]));
seen.output = await client.runClass(trigger);

const created = "/sap/bc/adt/oo/classes/zcl_created";
await client.createObject("CLAS/OC", "ZCL_CREATED", "$TMP", "Created from outside", "/sap/bc/adt/packages/%24tmp");
await underLock(created, (handle) => client.createTestInclude("ZCL_CREATED", handle));
seen.created = (await client.objectStructure(created)).metaData["adtcore:name"];
await client.logout();
console.log(JSON.stringify(seen));
