import json
import os
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryFile

import pytest
from filelock import FileLock

HERE = Path(__file__).parent


@dataclass(frozen=True)
class Harness:
    """Runs the package's C# under the real ML-Agents assemblies, on a stand-in engine."""

    command: list[str]
    environment: dict[str, str]
    home: Path

    def __call__(self, scenario, *arguments):
        """What the scenario saw. Nothing may have been logged."""
        printed = self.run(scenario, *arguments)
        assert printed["errors"] == printed["warnings"] == []
        return printed["seen"]

    def run(self, scenario, *arguments):
        words = [json.dumps(argument, default=str) for argument in arguments]
        # A pipe would stay open for as long as any process that the scenario has started.
        with TemporaryFile() as out, TemporaryFile() as log:
            status = subprocess.call(
                [*self.command, scenario, *words],
                cwd=self.home,
                env=self.environment,
                stdout=out,
                stderr=log,
            )
            out.seek(0)
            log.seek(0)
            assert status == 0, log.read().decode(errors="replace")
            return json.load(out)


@pytest.fixture(scope="session")
def dotnet():
    """The program, and an environment in which it leaves no server behind and reports nothing."""
    root = os.environ.get("DOTNET_ROOT")
    program = shutil.which("dotnet", path=root)
    if program is None:
        pytest.skip("install the .NET SDK (8 or later), or set DOTNET_ROOT to it")
    # conda-forge's build keeps ICU in the folder above its own.
    libraries = [str(Path(program).resolve().parents[1]), os.environ.get("LD_LIBRARY_PATH")]
    return program, {
        **os.environ,
        "LD_LIBRARY_PATH": os.pathsep.join(filter(None, libraries)),
        "DOTNET_CLI_TELEMETRY_OPTOUT": "1",
        "DOTNET_GENERATE_ASPNET_CERTIFICATE": "0",
        "DOTNET_EnableDiagnostics": "0",
        "DOTNET_NOLOGO": "1",
        "DOTNET_TieredPGO": "0",
    }


@pytest.fixture(scope="session")
def compiled(dotnet, unity_assemblies, tmp_path_factory):
    """The folder that Bridge.proj has filled. One xdist worker compiles for all."""
    shared = tmp_path_factory.getbasetemp()
    out = (shared.parent if "PYTEST_XDIST_WORKER" in os.environ else shared) / "unity-bridge"
    program, environment = dotnet
    with FileLock(out.with_suffix(".lock")):
        if not (out / "harness" / "Harness.dll").exists():
            done = subprocess.run(
                [program, "msbuild", HERE / "dotnet" / "Bridge.proj", "-nodeReuse:false"],
                env={**environment, "Out": str(out), "UnityAssemblies": str(unity_assemblies)},
                capture_output=True,
                text=True,
                check=False,
            )
            assert done.returncode == 0, done.stdout + done.stderr
    return out


@pytest.fixture
def harness(dotnet, compiled, unity_assemblies, tmp_path):
    program, environment = dotnet
    command = [program, str(compiled / "harness" / "Harness.dll"), str(unity_assemblies)]
    return Harness(command, environment, tmp_path)


@pytest.fixture(scope="session")
def package():
    return HERE.parents[1] / "unity_bridge"


@pytest.fixture(scope="session")
def vectors():
    """Known answers that the C# and its Python twin must both give."""
    return json.loads((HERE / "vectors.json").read_text(encoding="utf-8"))
