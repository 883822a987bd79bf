"""A Blender add-on that writes meshes to a MeshInfo.json, for lope's navmeshes and PolygonPathFinder."""
import json
import os

import bmesh
import bpy

bl_info = {
    "name": "lope MeshInfo",
    "description": "Exports meshes and their outlines as MeshInfo.json",
    "version": (1, 0, 0),
    "blender": (3, 0, 0),
    "location": "3D Viewport > Sidebar > lope",
    "category": "Import-Export",
}

FORMAT_VERSION = 1


def describe(thing, graph):
    """An object as it is seen: with its modifiers, in the world's space, in triangles, and Y up."""
    shown = thing.evaluated_get(graph)
    mesh = bmesh.new()
    try:
        mesh.from_mesh(shown.to_mesh())
        mesh.transform(shown.matrix_world)
        if shown.matrix_world.is_negative:
            bmesh.ops.reverse_faces(mesh, faces=mesh.faces[:])
        bmesh.ops.triangulate(mesh, faces=mesh.faces[:])
        mesh.verts.index_update()
        faces = [[vertex.index for vertex in face.verts] for face in mesh.faces]
        outline = [edge for edge in mesh.edges if len(edge.link_faces) < 2]  # loose edges too
        return {
            "version": FORMAT_VERSION,
            "vertices": [[round(value, 6) + 0.0 for value in (v.co.x, v.co.z, -v.co.y)] for v in mesh.verts],
            "indices": [index for face in faces for index in face],
            "connections": [vertex.index for edge in outline for vertex in edge.verts],
            "faces": faces,
        }
    finally:
        mesh.free()
        shown.to_mesh_clear()


def as_text(meshes):
    """One line for each list, so that a change to one mesh is a small difference."""
    def block(fields):
        return ",\n".join(f"    {json.dumps(key)}: {json.dumps(value)}" for key, value in fields.items())
    return "{\n" + ",\n".join(f"  {json.dumps(name)}: {{\n{block(fields)}\n  }}" for name, fields in meshes.items()) + "\n}\n"


def chosen_meshes(context):
    things = context.selected_objects if context.scene.lope_selected_only else context.visible_objects
    return sorted((thing for thing in things if thing.type == "MESH"), key=lambda thing: thing.name)


class LOPE_OT_export_mesh_info(bpy.types.Operator):
    """Write the meshes to the file"""
    bl_idname = "lope.export_mesh_info"
    bl_label = "Export MeshInfo"

    def refuse(self, message):
        self.report({"ERROR"}, message)
        return {"CANCELLED"}

    def execute(self, context):
        things, path = chosen_meshes(context), context.scene.lope_mesh_info_path
        if not things:
            return self.refuse("Select a mesh to export")
        if path.startswith("//") and not bpy.data.filepath:
            return self.refuse("Save the .blend file first, or choose a full path")
        for thing in things:
            thing.update_from_editmode()
        graph, path = context.evaluated_depsgraph_get(), bpy.path.abspath(path)
        if os.path.isdir(path):
            path = os.path.join(path, "MeshInfo.json")
        text = as_text({thing.name: describe(thing, graph) for thing in things})
        try:
            with open(path + ".part", "w", encoding="utf-8") as file:
                file.write(text)
            os.replace(path + ".part", path)  # so that a failure leaves the old file whole
        except OSError as error:
            return self.refuse(f"Cannot write {path}: {error.strerror}")
        self.report({"INFO"}, f"Wrote {len(things)} meshes to {path}")
        return {"FINISHED"}


class LOPE_PT_mesh_info(bpy.types.Panel):
    bl_label = "MeshInfo"
    bl_space_type = "VIEW_3D"
    bl_region_type = "UI"
    bl_category = "lope"

    def draw(self, context):
        self.layout.prop(context.scene, "lope_mesh_info_path", text="")
        self.layout.prop(context.scene, "lope_selected_only")
        self.layout.label(text=f"Meshes: {len(chosen_meshes(context))}")
        self.layout.operator(LOPE_OT_export_mesh_info.bl_idname, icon="EXPORT")


CLASSES = (LOPE_OT_export_mesh_info, LOPE_PT_mesh_info)


def register():
    bpy.types.Scene.lope_mesh_info_path = bpy.props.StringProperty(name="File", subtype="FILE_PATH", default="//MeshInfo.json")
    bpy.types.Scene.lope_selected_only = bpy.props.BoolProperty(name="Selected only", default=True)
    for each in CLASSES:
        bpy.utils.register_class(each)


def unregister():
    for each in CLASSES:
        bpy.utils.unregister_class(each)
    del bpy.types.Scene.lope_mesh_info_path, bpy.types.Scene.lope_selected_only
