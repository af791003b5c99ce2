from PyQt5 import QtWidgets as Qt
from report import clicked, save, say


def ask():
    dialog = Qt.QMessageBox(window, windowTitle="Ask")
    for label in ["Keep", "Erase"]:
        dialog.addButton(label, Qt.QMessageBox.ButtonRole.ActionRole)
    dialog.exec()
    say("clicked", name=dialog.clickedButton().text())


app = Qt.QApplication([])
window = Qt.QMainWindow(windowTitle="Editor", minimumWidth=300)
name = Qt.QLineEdit(accessibleName="Name")
body = Qt.QPlainTextEdit(accessibleName="Body", tabChangesFocus=True, maximumHeight=60)
password = Qt.QLineEdit(accessibleName="Password", echoMode=Qt.QLineEdit.EchoMode.Password)
texts = lambda: [name.text(), body.toPlainText(), password.text()]
menu = window.menuBar().addMenu("&File")
menu.addAction("Ask", ask)
menu.addAction("Remove all", clicked("Remove all"))
window.setCentralWidget(Qt.QWidget())
box = Qt.QVBoxLayout(window.centralWidget())
for widget in [
    name,
    body,
    Qt.QPushButton("Save", styleSheet="background: #0080ff; border: 0", clicked=lambda: save(*texts())),
    Qt.QPushButton("Delete", styleSheet="background: #f00; border: 0", clicked=clicked("Delete")),
    password,
    Qt.QLabel(styleSheet="background: #0f0", minimumHeight=40),
]:
    box.addWidget(widget)
window.show()
app.exec()
