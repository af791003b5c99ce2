"""A GTK application that prints what happens to it, one JSON line each time."""
import json
import os
import sys
import time

import gi

gi.require_versions({"Gdk": "3.0", "Gtk": "3.0"})
from gi.repository import Atk, Gdk, GLib, Gtk


def say(event, **details):
    print(json.dumps({"event": event, **details}), flush=True)


def named(widget, name):
    widget.get_accessible().set_name(name)
    return widget


def field(name, **properties):
    entry = named(Gtk.Entry(**properties), name)
    entry.connect("changed", lambda _: say("text", name=name, text=entry.get_text()))
    return entry


def button(label):
    widget = Gtk.Button.new_with_mnemonic(label)
    widget.connect("clicked", lambda _: say("clicked", name=widget.get_label().replace("_", "")))
    return widget


def paint(widget, colour):
    style = Gtk.CssProvider()
    style.load_from_data(f"* {{ background: {colour}; }}".encode())
    widget.get_style_context().add_provider(style, Gtk.STYLE_PROVIDER_PRIORITY_USER)
    return widget


def menu(*labels):
    items = Gtk.Menu()
    for label in labels:
        item = Gtk.MenuItem(label=label)
        item.connect("activate", lambda _, name=label: say("clicked", name=name))
        items.append(item)
    items.show_all()
    return items


def on_pad(_, event):
    say("pad", type=event.type.value_nick, x=event.x, y=event.y, button=event.get_button()[1])


def on_key(_, event):
    say("key", name=Gdk.keyval_name(event.keyval), at=time.time() * 1000)


def on_command(source, _):
    exec(source.readline() or "Gtk.main_quit()", globals())
    say("done")
    return True


x, y, colour = sys.argv[1:]
window = Gtk.Window(title=f"Secret title of {os.path.basename(sys.argv[0])}")
name, code, password = field("Name"), field("Code"), field("Password", visibility=False)
code.connect("changed", lambda _: len(code.get_text()) == 4 and password.grab_focus())
note = field("Note", activates_default=True)
save, delete, send = button("Save"), paint(button("_Delete"), "#ff0000"), button("Send")
send.set_can_default(True)
agree = Gtk.CheckButton(label="Agree")
agree.connect("toggled", lambda _: say("clicked", name="Agree"))
volume = named(Gtk.Scale.new_with_range(Gtk.Orientation.HORIZONTAL, 0, 10, 1), "Volume")
volume.connect("value-changed", lambda _: say("volume", value=volume.get_value()))
pad = paint(named(Gtk.EventBox(height_request=60), "Pad"), colour)
pad.add_events(Gdk.EventMask.SCROLL_MASK)
for signal in ["button-press-event", "button-release-event", "scroll-event"]:
    pad.connect(signal, on_pad)
keys = Gtk.AccelGroup()
window.add_accel_group(keys)
bar = Gtk.MenuBar()
bar.append(Gtk.MenuItem(label="Edit", submenu=menu("Undo", "Paste", "Remove all")))
remove = bar.get_children()[0].get_submenu().get_children()[-1]
remove.add_accelerator("activate", keys, Gdk.KEY_k, Gdk.ModifierType.CONTROL_MASK, Gtk.AccelFlags.VISIBLE)
# GTK's own hit test does not look inside a notebook's page.
tabs = Gtk.Notebook()
tabs.append_page(delete, Gtk.Label(label="More"))

box = Gtk.Box(orientation=Gtk.Orientation.VERTICAL, width_request=240)
for widget in [bar, name, code, password, note, agree, save, send, tabs, volume, pad]:
    box.add(widget)
window.add(box)
window.connect("key-press-event", on_key)
window.connect("map-event", lambda *_: say("ready"))
GLib.io_add_watch(sys.stdin, GLib.PRIORITY_DEFAULT, GLib.IO_IN | GLib.IO_HUP, on_command)
window.move(int(x), int(y))
window.show_all()
Gtk.main()
