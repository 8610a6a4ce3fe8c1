import { BlockList, isIP } from 'node:net';
import { urlToHttpOptions } from 'node:url';

/** One entry of NO_PROXY: `*`, an address, a CIDR range or a domain, perhaps with a port. */
function excludes(entry: string, host: string, port: string): boolean {
  const [, name = entry, ownPort = port] = /^\[?([^:]+|(?<=\[).+(?=\]))\]?:(\d+)$/.exec(entry) ?? [];
  if (entry === '*' || ownPort !== port) return entry === '*';
  const [address = '', bits] = name.split('/');
  const version = isIP(address);
  // `.example.com` means only the hosts under it. `example.com` means itself too.
  if (!version) return host === name || host.endsWith(name.replace(/^\*?\.?/, '.'));
  const [family, size] = version === 4 ? (['ipv4', 32] as const) : (['ipv6', 128] as const);
  if (isIP(host) !== version || !/^\d+$/.test(bits ?? '0') || Number(bits) > size) return false;
  const range = new BlockList();
  range.addSubnet(address, Number(bits ?? size), family);
  return range.check(host, family);
}

/** The proxy that kubectl would use. undici's own rule knows no CIDR ranges, and would send loopback to the proxy. */
export function proxyFromEnvironment(server: URL, env: NodeJS.ProcessEnv): string | undefined {
  const variable = (name: string): string => env[name] || env[name.toLowerCase()] || '';
  const isSecure = server.protocol === 'https:';
  const proxy = variable(isSecure ? 'HTTPS_PROXY' : 'HTTP_PROXY');
  const [host, port] = [urlToHttpOptions(server).hostname ?? '', server.port || (isSecure ? '443' : '80')];
  const direct = [...variable('NO_PROXY').toLowerCase().split(','), '127.0.0.0/8', '::1'];
  if (!proxy || host === 'localhost' || direct.some((entry) => excludes(entry.trim(), host, port))) return undefined;
  return proxy.includes('://') ? proxy : `http://${proxy}`;
}
