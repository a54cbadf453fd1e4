// HTTPS in front of a lab, as SAP's server is with `icm/HTTPS/verify_client = 1` and a rule in CERTRULE: a certificate
// of the CA logs on the user that it names, and no password does. It reads its PEM files from the current folder.
//
//     node tls-server.js <the lab's address> <user> <password>

import { once } from "node:events";
import { readFileSync } from "node:fs";
import { request as forward } from "node:http";
import { createServer } from "node:https";

const [lab, user, password] = process.argv.slice(2);
const [ca, cert, key] = ["ca.pem", "server.pem", "server.key"].map((file) => readFileSync(file));

const server = createServer({ ca, cert, key, requestCert: true, rejectUnauthorized: false }, (request, response) => {
  const socket = /** @type {import("node:tls").TLSSocket} */ (request.socket);
  if (!socket.authorized || socket.getPeerCertificate().subject.CN !== user || request.headers.authorization) {
    response.writeHead(401).end();
    return;
  }
  const options = { method: request.method, headers: request.headers, auth: `${user}:${password}` };
  const passed = forward(`${lab}${request.url}`, options, (reply) => {
    reply.pipe(response.writeHead(reply.statusCode ?? 502, reply.headers));
  });
  request.pipe(passed);
}).listen(0, "127.0.0.1");
await once(server, "listening");
const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
console.log(`serving https://127.0.0.1:${port}`);
