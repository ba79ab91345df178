import { BlockList, isIP } from "node:net";
import { StartupError } from "../database/errors.js";

/** Loopback, private, link-local, shared, multicast and reserved ranges, and Azure's host address. */
const NOT_PUBLIC_IPV4 =
  `0.0.0.0/8 10.0.0.0/8 100.64.0.0/10 127.0.0.0/8 168.63.129.16/32 169.254.0.0/16 172.16.0.0/12
  192.0.0.0/24 192.0.2.0/24 192.88.99.0/24 192.168.0.0/16 198.18.0.0/15 198.51.100.0/24 203.0.113.0/24
  224.0.0.0/3`.split(/\s+/);

/** Of IPv6, only global unicast can be public, and the two forms that stand for an IPv4 address. */
const MAY_BE_PUBLIC = rangesOf(["0.0.0.0/0", "2000::/3", "64:ff9b::/96"]);

/** A `BlockList` applies its IPv4 ranges to mapped addresses too. */
const NOT_PUBLIC = rangesOf([
  ...NOT_PUBLIC_IPV4,
  // The same behind NAT64.
  ...NOT_PUBLIC_IPV4.map((range) => `64:ff9b::${range.replace(/\d+$/, (bits) => String(96 + Number(bits)))}`),
  // Teredo and other protocols, 6to4, and examples.
  ...["2001::/23", "2002::/16", "2001:db8::/32", "3fff::/20"],
]);

/** Says which addresses a webhook may reach: public ones, and those that the operator allows. It does no I/O. */
export class AddressGuard {
  private readonly names: ReadonlySet<string>;
  private readonly ranges: BlockList;

  constructor(allowed: readonly string[] = []) {
    const isName = (entry: string): boolean => /^([\w-]+\.)*[a-z][\w-]*\.?$/i.test(entry);
    this.names = new Set(allowed.filter(isName).map(plainHost));
    this.ranges = rangesOf(allowed.filter((entry) => !isName(entry)).map(plainHost));
  }

  /** `address` is one that `host` resolved to. */
  allows(host: string, address: string): boolean {
    if (isIP(address) === 0) return false;
    const isIn = (ranges: BlockList): boolean => ranges.check(address, familyOf(address));
    return this.names.has(plainHost(host)) || isIn(this.ranges) || (isIn(MAY_BE_PUBLIC) && !isIn(NOT_PUBLIC));
  }

  /** Whether it is certain, with no lookup, that the URL is refused. `URL` has undone odd spellings such as `0x7f.1`. */
  refuses({ hostname }: URL): boolean {
    const host = plainHost(hostname);
    if (isIP(host) !== 0) return !this.allows(host, host);
    return /(^|\.)localhost$/.test(host) && !this.allows(host, "127.0.0.1") && !this.allows(host, "::1");
  }
}

export function notAllowed(host: string): string {
  return `${host} is a loopback, private or link-local address. To call it, start the server with it in STATEBOARD_WEBHOOK_ALLOW.`;
}

function plainHost(host: string): string {
  return host.toLowerCase().replace(/^\[|\]|\.$/g, "");
}

function familyOf(address: string): "ipv4" | "ipv6" {
  return isIP(address) === 4 ? "ipv4" : "ipv6";
}

function rangesOf(entries: readonly string[]): BlockList {
  const ranges = new BlockList();
  for (const entry of entries) {
    const [, address = "", bits] = /^([^/]+)(?:\/(\d+))?$/.exec(entry) ?? [];
    const allBits = isIP(address) === 4 ? 32 : 128;
    if (isIP(address) === 0 || Number(bits) > allBits) {
      throw new StartupError(
        `STATEBOARD_WEBHOOK_ALLOW must list hosts or CIDR ranges with no scheme, port or wildcard, such as worker.internal,10.0.0.0/8, not ${JSON.stringify(entry)}.`,
      );
    }
    ranges.addSubnet(address, Number(bits ?? allBits), familyOf(address));
  }
  return ranges;
}
