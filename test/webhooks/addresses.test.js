// The guard is a pure function, so no address in the tables below is resolved or called.
import dns from "node:dns";
import { afterEach, expect, onTestFinished, test, vi } from "vitest";
import { AddressGuard } from "../../src/store/webhooks/address-guard.js";
import { GuardedClient } from "../../src/store/webhooks/guarded-client.js";
import { refused, useBoard } from "../support/server.js";
import { startReceiver } from "./receiver.js";
import { hookOn, tasks } from "./support.js";

const board = useBoard();
const words = (text) => text.trim().split(/\s+/);
const refusesHost = (guard, host) => guard.refuses(new URL(`http://${host}/`));
afterEach(() => vi.restoreAllMocks());

test("addresses that are not public are refused, however they are wrapped", () => {
  const ipv4 =
    words(`0.0.0.0 0.1.2.3 10.0.0.1 100.64.0.0 100.127.255.255 127.0.0.1 127.255.255.254 169.254.0.7
    172.16.0.0 172.31.255.255 192.0.0.1 192.168.1.1 198.19.0.1 224.0.0.1 240.0.0.1 255.255.255.255`);
  const wrapped = ipv4.flatMap((address) =>
    ["::ffff:", "64:ff9b::", "::", "::ffff:0:"].map((to) => to + address),
  );
  const ipv6 =
    words(`:: ::1 0:0:0:0:0:0:0:1 fe80::1 fe80::1%eth0 FEBF::1 fec0::1 fc00::1 fdff::1 ff02::1 ::ffff:7f00:1
    2002:7f00:1:: 2001::1 64:ff9b:1::1 100::1`);
  const guard = new AddressGuard();
  const all = [...ipv4, ...wrapped, ...ipv6, "", "nonsense"];
  expect(all.filter((address) => guard.allows("name", address))).toEqual([]);
});

test("public addresses are allowed, up to the edges of the private ranges", () => {
  const addresses =
    words(`9.255.255.255 11.0.0.0 100.63.255.255 100.128.0.0 128.0.0.0 172.15.255.255 172.32.0.0
    192.169.0.0 223.255.255.255 2600::1 2a00::1 ::ffff:11.0.0.1 64:ff9b::11.0.0.1`);
  expect(addresses.filter((address) => !new AddressGuard().allows("name", address))).toEqual([]);
});

test("odd spellings in a URL are refused with no lookup, and other names are left for one", () => {
  const hosts =
    words(`2130706433 0x7f000001 0x7f.1 0177.0.0.1 127.1 127.0.0.1. 0 %31%32%37.0.0.1 ①②⑦.0.0.1 127。0。0。1
    [::] [0::1] [::ffff:127.0.0.1] [::FFFF:a00:1] localhost LOCALHOST. app.localhost`);
  const guard = new AddressGuard();
  expect(hosts.filter((host) => !refusesHost(guard, host))).toEqual([]);
  expect(["hooks.invalid", "notlocalhost"].filter((host) => refusesHost(guard, host))).toEqual([]);
});

test("the allow list opens its names and ranges, and no more", () => {
  const guard = new AddressGuard(["Worker.Internal", "10.1.0.0/16", "fd00:1::/32", "[::1]", "192.168.0.5"]);
  for (const address of words("10.1.255.1 ::ffff:10.1.0.1 fd00:1::9 ::1 192.168.0.5"))
    expect(guard.allows("name", address), address).toBe(true);
  for (const address of words("10.2.0.1 fd00:2::9 127.0.0.1 192.168.0.6"))
    expect(guard.allows("name", address), address).toBe(false);
  expect(guard.allows("worker.internal.", "172.16.0.1")).toBe(true);
  expect(guard.allows("a.worker.internal", "172.16.0.1")).toBe(false);
});

test.each(words("* *.internal http://worker worker:8080 10.0.0.0/33 10.0.0/8 10.0.0.0/ ::/129 127.1"))(
  "%s is no entry for the allow list",
  (entry) => expect(() => new AddressGuard([entry])).toThrow(/STATEBOARD_WEBHOOK_ALLOW must list/),
);

test("a name is judged by what it resolves to, at each connection", async () => {
  const receiver = await startReceiver(
    (_, response) => void response.writeHead(204, { connection: "close" }).end(),
  );
  onTestFinished(receiver.close);
  const lookup = vi.spyOn(dns.promises, "lookup").mockResolvedValue([{ address: "127.0.0.1", family: 4 }]);
  const guard = new AddressGuard();
  const client = new GuardedClient(guard);
  const post = (protocol) =>
    client.post(
      new URL(`${protocol}://hooks.invalid:${receiver.port}`),
      {},
      "{}",
      new AbortController().signal,
    );
  // The first answer passes, as a public one would.
  vi.spyOn(guard, "allows").mockReturnValueOnce(true);
  expect(await post("http")).toBe(204);
  for (const protocol of ["http", "https"])
    await expect(post(protocol)).rejects.toThrow("STATEBOARD_WEBHOOK_ALLOW");
  expect(lookup).toHaveBeenCalledTimes(3);
  expect(receiver.requests).toHaveLength(1);
});

test("a server that does not allow loopback takes no such webhook, and calls none that it has", async () => {
  const { receiver, deliveries, heard, path } = await hookOn(board);
  await board.restart({ webhookAllow: undefined });
  const refusal = refused(400, "invalid_request", {
    detail: expect.stringContaining("STATEBOARD_WEBHOOK_ALLOW"),
  });
  expect(await board.admin.post("/v1/webhooks", { url: receiver.url, events: ["*"] })).toMatchObject(refusal);
  expect(await board.admin.patch(path, { url: `http://0x7f.1:${receiver.port}` })).toMatchObject(refusal);
  await board.workflow(tasks("a"));
  expect(await heard()).toEqual([]);
  expect(await deliveries()).toMatchObject([
    { status: "pending", error: expect.stringContaining("loopback") },
  ]);
});
