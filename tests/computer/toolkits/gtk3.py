import gi

gi.require_versions({"Gdk": "3.0", "Gtk": "3.0"})
from gi.repository import Gdk, Gtk
from report import clicked, save, say


def named(widget, name):
    widget.get_accessible().set_name(name)
    return widget


def on(widget, signal, handler):
    widget.connect(signal, handler)
    return widget


def ask(_):
    dialog = Gtk.Dialog(transient_for=window, title="Ask", modal=True)
    dialog.add_buttons("Keep", 0, "Erase", 1)
    say("clicked", name="Erase" if dialog.run() == 1 else "Keep")
    dialog.destroy()


style = Gtk.CssProvider()
style.load_from_data(b"#save { background: #0080ff; } #red { background: #f00; } #green { background: #0f0; }")
Gtk.StyleContext.add_provider_for_screen(Gdk.Screen.get_default(), style, 800)
name, password = named(Gtk.Entry(), "Name"), named(Gtk.Entry(visibility=False), "Password")
body = named(Gtk.TextView(height_request=60, accepts_tab=False), "Body")
texts = lambda: [name.get_text(), body.get_buffer().props.text, password.get_text()]
menu, bar = Gtk.Menu(), Gtk.MenuBar()
menu.append(on(Gtk.MenuItem(label="Ask"), "activate", ask))
menu.append(on(Gtk.MenuItem(label="Remove all"), "activate", clicked("Remove all")))
bar.append(Gtk.MenuItem(label="_File", use_underline=True, submenu=menu))
box = Gtk.Box(orientation=Gtk.Orientation.VERTICAL, width_request=300)
for widget in [
    bar,
    name,
    body,
    on(Gtk.Button(label="Save", name="save"), "clicked", lambda _: save(*texts())),
    on(Gtk.Button(label="Delete", name="red"), "clicked", clicked("Delete")),
    password,
    Gtk.Label(name="green", height_request=40),
]:
    box.add(widget)
window = Gtk.Window(title="Editor", child=box)
window.show_all()
Gtk.main()
