/** The options for an ordinary agent, which is no admin. */
export async function connect(board, agent = "graph") {
  const { token } = await board.admin.ok.post("/v1/tokens", { agent });
  return { url: board.url, token };
}
