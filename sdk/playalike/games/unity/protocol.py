"""The constants that both ends of the ML-Agents call share."""

from importlib.metadata import version

from playalike.wire import mlagents_pb2 as pb

METHOD = "/communicator_objects.UnityToExternalProto/Exchange"
VERSION = "1.5.0"
PACKAGE = f"playalike {version('playalike')}"
EDITOR_PORT = 5004
MAX_MESSAGE_BYTES = 2**29
SEEDS = 2**31

OK = pb.Header(status=200)
GOODBYE = pb.Envelope(header=pb.Header(status=400)).SerializeToString()
CAPABILITIES = pb.Capabilities(
    base=True,
    concatenated_pngs=True,
    channel_mappings=True,
    hybrid_actions=True,
    variable_length_observations=True,
    agent_groups=True,
)
