"""A WebKitGTK window that prints its page's title whenever that changes."""
import json
import os

import gi

os.environ["WEBKIT_DISABLE_COMPOSITING_MODE"] = "1"
gi.require_versions({"Gtk": "3.0", "WebKit2": "4.1"})
from gi.repository import Gtk, WebKit2

PAGE = """
<body onload="document.title = 'ready'">
<form onsubmit="document.title = `bought with ${secret.value || 'no password'}`; return false">
  <input aria-label="User" oninput="document.title = this.value">
  <input aria-label="Password" id="secret" type="password">
  <button>Buy</button>
</form>
<button onclick="document.title = 'saved'">Save</button>
"""


def on_title(view, _):
    text = view.get_title()
    print(json.dumps({"event": "ready" if text == "ready" else "title", "text": text}), flush=True)


view = WebKit2.WebView()
view.connect("notify::title", on_title)
view.load_html(PAGE)
window = Gtk.Window(default_width=500, default_height=200, child=view)
window.show_all()
Gtk.main()
