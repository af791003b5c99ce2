"""Each app here is the same small editor in another toolkit. It prints what happens to it."""
import json
import sys


def say(event, **details):
    print(json.dumps({"event": event, **details}), flush=True)


def clicked(name):
    return lambda *_: say("clicked", name=name)


def save(name, body, password):
    with open(sys.argv[1], "wb") as file:
        file.write("|".join([name, body, password]).encode())
    say("saved")
