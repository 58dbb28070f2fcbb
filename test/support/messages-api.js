import { createServer } from "node:http";

function streamOf(message) {
  const events = [{ type: "message_start", message: { ...message, content: [], stop_reason: null } }];
  message.content.forEach((block, index) => {
    const isText = block.type === "text";
    events.push(
      {
        type: "content_block_start",
        index,
        content_block: isText ? { type: "text", text: "" } : { ...block, input: {} },
      },
      {
        type: "content_block_delta",
        index,
        delta: isText
          ? { type: "text_delta", text: block.text }
          : { type: "input_json_delta", partial_json: JSON.stringify(block.input) },
      },
      { type: "content_block_stop", index },
    );
  });
  events.push(
    { type: "message_delta", delta: { stop_reason: message.stop_reason }, usage: message.usage },
    { type: "message_stop" },
  );
  return events.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join("");
}

export const say = (text) => ({ content: [{ type: "text", text }] });
export const useTool = (name, input) => ({ content: [{ type: "tool_use", name, input }] });

/**
 * A Messages API on loopback. `script(body)` answers each request with `say(…)`, `useTool(…)`, either with
 * `stop_reason` or `usage`, or `{ status }` for an error.
 */
export async function startMessagesApi(script) {
  const requests = [];
  const server = createServer(async (request, response) => {
    const chunks = await request.toArray();
    const send = (status, type, text) => response.writeHead(status, { "content-type": type }).end(text);
    if (request.method !== "POST" || request.url.includes("count_tokens"))
      return send(200, "application/json", '{"input_tokens":1}');
    const body = JSON.parse(Buffer.concat(chunks));
    const number = requests.push({ body, headers: request.headers });
    // A script that throws must fail the test, and not leave the client waiting for an answer.
    const reply = await (async () => script(body))().catch((error) => {
      send(400, "application/json", "{}");
      throw error;
    });
    if (reply.status) {
      return send(
        reply.status,
        "application/json",
        JSON.stringify({ type: "error", error: { type: "api_error", message: "Scripted failure" } }),
      );
    }
    const content = reply.content.map((block, index) =>
      block.type === "tool_use" ? { id: `toolu_${number}_${index}`, ...block } : block,
    );
    const message = {
      id: `msg_${number}`,
      type: "message",
      role: "assistant",
      model: body.model,
      stop_reason: content.some((block) => block.type === "tool_use") ? "tool_use" : "end_turn",
      usage: { input_tokens: 1000, output_tokens: 100 },
      ...reply,
      content,
    };
    return body.stream
      ? send(200, "text/event-stream", streamOf(message))
      : send(200, "application/json", JSON.stringify(message));
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  return {
    url: `http://127.0.0.1:${server.address().port}`,
    requests,
    close() {
      server.closeAllConnections();
      server.close();
    },
  };
}
