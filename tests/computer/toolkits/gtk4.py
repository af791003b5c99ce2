import gi

gi.require_versions({"Gdk": "4.0", "Gtk": "4.0"})
from gi.repository import Gdk, Gio, GLib, Gtk
from report import clicked, save, say


def named(widget, name):
    widget.update_property([Gtk.AccessibleProperty.LABEL], [name])
    return widget


def on(widget, signal, handler):
    widget.connect(signal, handler)
    return widget


def answered(dialog, response):
    say("clicked", name="Erase" if response == 1 else "Keep")
    dialog.destroy()


def ask(*_):
    dialog = Gtk.Dialog(transient_for=window, title="Ask", modal=True)
    dialog.add_buttons("Keep", 0, "Erase", 1)
    on(dialog, "response", answered).present()


style = Gtk.CssProvider()
style.load_from_data(b"#save { background: #0080ff; } #red { background: #f00; } #green { background: #0f0; }")
Gtk.StyleContext.add_provider_for_display(Gdk.Display.get_default(), style, 800)
name, password = named(Gtk.Entry(), "Name"), named(Gtk.PasswordEntry(), "Password")
body = named(Gtk.TextView(height_request=60, accepts_tab=False), "Body")
texts = lambda: [name.get_text(), body.get_buffer().props.text, password.get_text()]
menu, bar, actions = Gio.Menu(), Gio.Menu(), Gio.SimpleActionGroup()
for label, handler in [("Ask", ask), ("Remove all", clicked("Remove all"))]:
    actions.add_action(on(Gio.SimpleAction(name=label.split()[0]), "activate", handler))
    menu.append(label, f"editor.{label.split()[0]}")
bar.append_submenu("_File", menu)
box = Gtk.Box(orientation=Gtk.Orientation.VERTICAL, width_request=300)
for widget in [
    Gtk.PopoverMenuBar(menu_model=bar),
    name,
    body,
    on(Gtk.Button(label="Save", name="save"), "clicked", lambda _: save(*texts())),
    on(Gtk.Button(label="Delete", name="red"), "clicked", clicked("Delete")),
    password,
    Gtk.Label(name="green", height_request=40),
]:
    box.append(widget)
window = Gtk.Window(title="Editor", child=box)
window.insert_action_group("editor", actions)
window.present()
GLib.MainLoop().run()
