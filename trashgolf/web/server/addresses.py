"""Opens the server's socket, and finds its URLs and host names without any network traffic."""

import errno
import socket
from ipaddress import ip_address
from operator import itemgetter
from typing import NamedTuple

import psutil

import trashgolf as tg
from trashgolf._util import quote

LOOPBACK = "127.0.0.1"
_VIRTUAL_INTERFACE_PREFIXES = (
    *("docker", "br-", "bridge", "veth", "virbr", "vmnet", "vmware", "vbox", "virtualbox"),
    *("tun", "utun", "tailscale", "wg"),
)
# Windows may call a VirtualBox or VMware adapter just "Ethernet 2", so MAC addresses are checked.
_VIRTUAL_MAC_PREFIXES = ("0a:00:27", "00:50:56:c0")


class ServerAddresses(NamedTuple):
    """The server's URLs, most useful first, and the host names that a request may use."""

    urls: tuple[str, ...]
    host_names: frozenset[str]


def listen(lan: bool, host: str | None, port: int) -> tuple[socket.socket, ServerAddresses]:
    """Open the socket. With no `host`, `lan` listens on every address and not just loopback."""
    if host is None:
        host = "0.0.0.0" if lan else LOOPBACK
    elif not isinstance(host, str) or not (host := host.strip("[] ")):
        raise tg.InvalidArgument(f"host must be an address of this machine, not {quote(host)}")
    ip_family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=ip_family)
    except (OSError, TypeError, ValueError) as error:
        raise tg.InvalidArgument(
            f"cannot listen on {quote(host)}, {_listen_error_text(error, port)}"
        ) from None
    # Connections inherit this. Without it, a move can wait 40 ms for a delayed ACK.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    bound_ip, port = listener.getsockname()[:2]
    host_names = {"localhost", host.lower()}
    if not is_loopback(bound_ip):
        machine_name = socket.gethostname().lower()
        host_names |= {machine_name, f"{machine_name.partition('.')[0]}.local"}
    url_ips = [bound_ip]
    if ip_address(bound_ip).is_unspecified:
        loopback = LOOPBACK if ip_family == socket.AF_INET else "::1"
        url_ips = [*_network_addresses(ip_family), loopback]
    urls = (f"http://{f'[{ip}]' if ':' in ip else ip}:{port}/" for ip in url_ips)
    return listener, ServerAddresses(tuple(urls), frozenset(host_names))


def is_loopback(host: str) -> bool:
    return host in {"localhost", "::1"} or host.startswith("127.")


def _listen_error_text(error: Exception, port: int) -> str:
    causes = {errno.EADDRINUSE: "it is in use", errno.EACCES: "permission denied"}
    if cause := causes.get(getattr(error, "errno", 0)):
        return f"port {port}: {cause}; choose another port, or 0 for any"
    return "which is not an address of this machine"


def _network_addresses(ip_family: socket.AddressFamily) -> list[str]:
    """This machine's addresses, with a home network's before a container's or a tunnel's."""
    interface_stats, candidates = psutil.net_if_stats(), []
    for name, interface_addresses in psutil.net_if_addrs().items():
        if name not in interface_stats or not interface_stats[name].isup:
            continue
        is_virtual = name.lower().startswith(_VIRTUAL_INTERFACE_PREFIXES) or any(
            address_info.address.lower().replace("-", ":").startswith(_VIRTUAL_MAC_PREFIXES)
            for address_info in interface_addresses
        )
        for address_info in interface_addresses:
            if address_info.family == ip_family and "%" not in address_info.address:
                parsed_ip = ip_address(address_info.address)
                if not parsed_ip.is_loopback:
                    sort_key = (is_virtual, parsed_ip.is_link_local, not parsed_ip.is_private)
                    candidates.append((sort_key, address_info.address))
    return [address for _, address in sorted(candidates, key=itemgetter(0))]
