from typer import Typer
app = Typer()
@app.command()
def x() -> None: ...
