"""Which addresses and files a caller may make us read."""

import os
import re
from collections.abc import Sequence
from fnmatch import fnmatchcase
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network
from pathlib import Path

Address = IPv4Address | IPv6Address

_NAT64 = ip_network("64:ff9b::/96")
_GLOBAL_UNICAST = ip_network("2000::/3")
# Not public, though some releases of `ipaddress` say so; the last is Azure's host agent.
_SPECIAL = tuple(map(ip_network, ("192.0.0.0/24", "192.88.99.0/24", "168.63.129.16/32")))
_WITH_PORT = re.compile(r"(\[.+\]|[^:]+):(\d+)")


def is_public(address: Address) -> bool:
    """Whether an address is on the open internet, as is any IPv4 address that it stands for."""
    if isinstance(address, IPv6Address):
        if address in _NAT64:
            return is_public(IPv4Address(address.packed[-4:]))
        if inner := address.ipv4_mapped or address.sixtofour:
            return is_public(inner)
        return address in _GLOBAL_UNICAST and address.is_global and not address.teredo
    special = address.is_multicast or any(address in network for network in _SPECIAL)
    return address.is_global and not special


def is_address(host: str) -> bool:
    """Whether a host is given as an IP address, and not by name."""
    try:
        ip_address(host)
    except ValueError:
        return False
    return True


def is_this_machine(host: str) -> bool:
    """Whether a connection to this name or address stays on loopback. Nothing is looked up.

    >>> [is_this_machine(host) for host in ("localhost", "::1", "0.0.0.0", "127.0.0.1.example.org")]
    [True, True, True, False]
    """
    if not is_address(host):
        return host == "localhost"
    address = _unmapped(host)
    return address.is_loopback or address.is_unspecified


def _unmapped(text: str) -> Address:
    address = ip_address(text)
    return (address.ipv4_mapped or address) if isinstance(address, IPv6Address) else address


def may_connect(host: str, port: int, resolved: str, allowed_hosts: Sequence[str]) -> bool:
    """Whether `resolved`, an address of `host`, is public or covered by an allowed entry.

    An entry is a name (`*` is a wildcard), an address or a network, with or without a port.
    """
    address = _unmapped(resolved)
    return is_public(address) or any(_covers(e, host, port, address) for e in allowed_hosts)


def _covers(entry: str, host: str, port: int, address: Address) -> bool:
    if with_port := _WITH_PORT.fullmatch(entry):
        if int(with_port[2]) != port:
            return False
        entry = with_port[1]
    entry = entry.strip("[]")
    try:
        return address in ip_network(entry, strict=False)
    except ValueError:
        return fnmatchcase(host.lower().rstrip("."), entry.lower().rstrip("."))


def under_roots(path: Path, roots: Sequence[Path]) -> Path | None:
    """The path with its symlinks resolved, if it then lies under one of the roots."""
    given = [os.path.expanduser(root) for root in roots]  # noqa: PTH111 (does not raise)
    real_roots = [os.path.realpath(root) for root in given]
    # `..` is folded as in any URL, and nothing outside the roots is looked at, so that the answer
    # cannot depend on what exists there.
    named = Path(os.path.normpath(path))
    if not any(named.is_relative_to(Path(root).absolute()) for root in given + real_roots):
        return None
    real = Path(os.path.realpath(named))
    return real if any(real.is_relative_to(root) for root in real_roots) else None
