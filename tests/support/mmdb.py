"""Writes a small MaxMind DB file (format 2.0) that maps networks to records."""
import ipaddress

MAP, STRING, UINT16, UINT32, UINT64, ARRAY = 7, 2, 5, 6, 9, 11


def _head(kind, size):
    assert size < 29
    return bytes([kind << 5 | size]) if kind <= MAP else bytes([size, kind - MAP])


def _encode(value):
    if isinstance(value, str):
        return _head(STRING, len(value)) + value.encode()
    if isinstance(value, dict):
        return _head(MAP, len(value)) + b"".join(_encode(key) + _encode(item) for key, item in value.items())
    if isinstance(value, list):
        return _head(ARRAY, len(value)) + b"".join(map(_encode, value))
    kind, number = value
    return _head(kind, 2) + number.to_bytes(2, "big")


def write(path, records):
    nodes, data = [[None, None]], b""
    for text, record in records.items():
        network = ipaddress.ip_network(text)
        length = network.prefixlen + (96 if network.version == 4 else 0)
        *way, last = map(int, f"{int(network.network_address):0128b}"[:length])
        node = nodes[0]
        for bit in way:
            if node[bit] is None:
                node[bit] = ("node", len(nodes))
                nodes.append([None, None])
            node = nodes[node[bit][1]]
        node[last] = ("data", len(data))
        data += _encode(record)

    def pointer(child):
        return len(nodes) if child is None else child[1] + (len(nodes) + 16 if child[0] == "data" else 0)

    tree = b"".join(pointer(child).to_bytes(3, "big") for node in nodes for child in node)
    about = {"node_count": (UINT32, len(nodes)), "record_size": (UINT16, 24), "ip_version": (UINT16, 6),
             "database_type": "Test-Country", "languages": ["en"], "binary_format_major_version": (UINT16, 2),
             "binary_format_minor_version": (UINT16, 0), "build_epoch": (UINT64, 1), "description": {"en": "test"}}
    path.write_bytes(tree + bytes(16) + data + b"\xab\xcd\xefMaxMind.com" + _encode(about))
