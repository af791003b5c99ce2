"""Tk describes no control, so each has a colour by which to find it."""
import tkinter as Tk

from report import clicked, save, say


def button(parent, label, colour, command):
    return Tk.Button(parent, text=label, bg=colour, activebackground=colour, command=command)


def ask():
    dialog = Tk.Toplevel(window)
    dialog.title("Ask")
    dialog.transient(window)
    keep = lambda: (say("clicked", name="Keep"), dialog.destroy())
    button(dialog, "Keep", "#ff00ff", keep).pack()


window = Tk.Tk()
window.title("Editor")
bar = Tk.Menu(window, bg="#ffff00", activebackground="#ffff00")
menu = Tk.Menu(bar, tearoff=False)
menu.add_command(label="Ask", command=ask, background="#ff00ff", activebackground="#ff00ff")
bar.add_cascade(label="File", menu=menu, underline=0)
window.config(menu=bar)
name, body, password = Tk.Entry(), Tk.Text(width=40, height=3, bg="#ffffee"), Tk.Entry(show="*")
texts = lambda: [name.get(), body.get("1.0", "end-1c"), password.get()]
for widget in [
    name,
    body,
    button(window, "Save", "#0080ff", lambda: save(*texts())),
    button(window, "Delete", "#ff0000", clicked("Delete")),
    password,
    Tk.Frame(bg="#00ff00", height=40),
]:
    widget.pack(fill="x")
name.focus()
window.mainloop()
