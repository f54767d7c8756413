import pytest
from cases import command


@pytest.fixture
def audit_command(tmp_path):
    """Runs `debate audit` on a frame shaped like `lending`. The group is the caller's to name."""

    def run(frame, *flags):
        frame.to_csv(tmp_path / "the people.csv", index=False)
        question = ("--favourable", "approved=yes", "--id", "name")
        return command("audit", tmp_path / "the people.csv", *question, *flags)

    return run
