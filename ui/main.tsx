document.body.textContent = "Pond";
