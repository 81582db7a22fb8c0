"""One module a format. Each gives a `Table`; `gaapp.data.files` chooses among them."""
