"""A small window in the screen's corner, from which its arguments can be dragged as addresses."""
import sys

import gi

gi.require_versions({"Gdk": "3.0", "Gtk": "3.0"})
from gi.repository import Gdk, GLib, Gtk


def watch(context):
    if context.get_selected_action():
        print("accepted", flush=True)
        return False
    return True


window = Gtk.Window(type=Gtk.WindowType.POPUP, default_width=40, default_height=40)
window.move(0, 0)
window.drag_source_set(Gdk.ModifierType.BUTTON1_MASK, None, Gdk.DragAction.COPY)
window.drag_source_add_uri_targets()
window.connect("map-event", lambda *_: print("ready", flush=True))
window.connect("drag-begin", lambda _, context: GLib.timeout_add(20, watch, context))
window.connect("drag-data-get", lambda _, __, data, *___: data.set_uris(sys.argv[1:]))
window.connect("drag-end", Gtk.main_quit)
window.show()
Gtk.main()
