// A real OAuth server, set up like the one behind a BTP service key. It prints its address, and signs in whoever asks.
// It insists on PKCE, and a refresh token serves once: a second use ends the sign-in.
//
//     node oauth-server.js <client id> <client secret>

import { once } from "node:events";
import { createServer } from "node:http";
import Provider from "oidc-provider";

const server = createServer().listen(0, "127.0.0.1");
await once(server, "listening");
const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
const [client_id, client_secret] = process.argv.slice(2);

const provider = new Provider(`http://127.0.0.1:${port}`, {
  clients: [
    {
      client_id,
      client_secret,
      application_type: "native",
      redirect_uris: ["http://localhost/callback"],
      grant_types: ["authorization_code", "refresh_token"],
      token_endpoint_auth_method: "client_secret_basic",
    },
  ],
  routes: { authorization: "/oauth/authorize", token: "/oauth/token" },
  features: { devInteractions: { enabled: false }, introspection: { enabled: true } },
  pkce: { required: () => true },
  issueRefreshToken: () => true,
  rotateRefreshToken: true,
  findAccount: (_, accountId) => ({ accountId, claims: () => ({ sub: accountId }) }),
});
const serve = provider.callback();

server.on("request", async (request, response) => {
  if (request.url?.startsWith("/interaction/")) {
    const grant = new provider.Grant({ accountId: "developer", clientId: client_id });
    grant.addOIDCScope("openid");
    const result = { login: { accountId: "developer" }, consent: { grantId: await grant.save() } };
    return provider.interactionFinished(request, response, result);
  }
  // SAP's server has default scopes.
  if (request.url?.startsWith("/oauth/authorize?")) request.url += "&scope=openid";
  return serve(request, response);
});
console.log(`serving ${provider.issuer}`);
