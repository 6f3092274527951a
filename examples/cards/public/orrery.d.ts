// The types of the client, which the server has at /orrery.js.
export * from "../../../web/client/src/index.ts";
