#!/usr/bin/env node
// Stands in for llama.cpp's server, with a model that declines everything.
import { readFileSync } from "node:fs";
import { createServer } from "node:http";

const option = (name) => process.argv[process.argv.indexOf(name) + 1];
const key = readFileSync(option("--api-key-file"), "utf8");

createServer((request, response) => {
  if (request.url === "/health") return response.end();
  if (request.headers.authorization !== `Bearer ${key}`) return response.writeHead(401).end();
  const choice = { delta: { content: "cannot: this model is a stand-in" }, finish_reason: "stop" };
  response.writeHead(200, { "Content-Type": "text/event-stream" });
  response.end(`data: ${JSON.stringify({ choices: [choice] })}\n\ndata: [DONE]\n\n`);
}).listen(Number(option("--port")), option("--host"));
