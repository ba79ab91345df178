import { Webhook } from "standardwebhooks";

export function notifyChat({ secret, board, chatUrl }) {
  return async (request) => {
    let event;
    try {
      event = new Webhook(secret).verify(await request.text(), Object.fromEntries(request.headers));
    } catch {
      return new Response(null, { status: 401 });
    }
    const { type, data } = event;
    const params = { approval: data.id };
    const approval = await board.workflow(data.workflow).call("GET W/approvals/{approval}", { params });
    if (approval.status !== "pending") return new Response(null, { status: 204 });

    const link = `${board.url}/ui#/open?${new URLSearchParams({ type, ...data })}`;
    // An agent wrote the title, and chat services read <…> as a mention or a disguised link.
    const title = approval.title.replace(/[<>&]/g, " ");
    const reply = await fetch(chatUrl, {
      method: "POST",
      headers: { "content-type": "application/json" },
      body: JSON.stringify({ text: `Approval needed: ${title}\n${link}` }),
    });
    return new Response(null, { status: reply.ok ? 204 : 502 });
  };
}
