"""Makes small glTF files."""
import base64
import json
import struct

FORMATS = {"f": 5126, "B": 5121, "H": 5123, "I": 5125}
SQUARE = [(0, 0, 0), (0, 0, 1), (1, 0, 0), (1, 0, 1)]  # as a strip, facing +Y


class Gltf:
    def __init__(self):
        self.data = b""
        self.json = {"asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": []}]}

    def add(self, kind, **item):
        self.json.setdefault(kind, []).append(item)
        return len(self.json[kind]) - 1

    def view(self, data, **more):
        index = self.add("bufferViews", buffer=0, byteOffset=len(self.data), byteLength=len(data), **more)
        self.data += data + bytes(-len(data) % 4)
        return index

    def packed(self, rows, letter="f"):
        return self.view(b"".join(struct.pack(f"<{len(row)}{letter}", *row) for row in rows))

    def accessor(self, rows, letter="f", **more):
        more.setdefault("bufferView", self.packed(rows, letter))
        kind = {1: "SCALAR", 2: "VEC2", 3: "VEC3", 4: "VEC4", 16: "MAT4"}[len(rows[0])]
        return self.add("accessors", componentType=FORMATS[letter], count=len(rows), type=kind, **more)

    def mesh(self, positions=None, mode=5, attributes=None, **more):
        positions = self.accessor(SQUARE) if positions is None else positions
        return self.add("meshes", primitives=[{"attributes": {"POSITION": positions, **(attributes or {})}, "mode": mode, **more}])

    def node(self, name, top=True, **more):
        index = self.add("nodes", name=name, **more)
        if top:
            self.json["scenes"][0]["nodes"].append(index)
        return index

    def clip(self, name, *tracks):
        """Each track is a node, a path, times, values and optionally an interpolation."""
        samplers = [{"input": self.accessor([(time,) for time in times]), "output": self.accessor(values), "interpolation": (how or ["LINEAR"])[0]}
                    for _, _, times, values, *how in tracks]
        channels = [{"sampler": index, "target": {"node": track[0], "path": track[1]}} for index, track in enumerate(tracks)]
        return self.add("animations", name=name, samplers=samplers, channels=channels)

    def text(self, uri=None):
        uri = uri or "data:application/octet-stream;base64," + base64.b64encode(self.data).decode()
        return json.dumps({**self.json, "buffers": [{"byteLength": len(self.data), "uri": uri}]}, indent=1)

    def binary(self):
        text = json.dumps({**self.json, "buffers": [{"byteLength": len(self.data)}]}).encode()
        text += b" " * (-len(text) % 4)
        body = struct.pack("<I4s", len(text), b"JSON") + text + struct.pack("<I4s", len(self.data), b"BIN\0") + self.data
        return struct.pack("<4sII", b"glTF", 2, 12 + len(body)) + body
