#if UNITY_EDITOR || DEVELOPMENT_BUILD
using System;
using Unity.MLAgents.SideChannels;

namespace Playalike
{
    /// <summary>Carries the probe's messages to Python, along with the next decision.</summary>
    sealed class ProbeChannel : SideChannel
    {
        public ProbeChannel() => ChannelId = new Guid("7b1f6c52-3e0a-4d8b-9a47-5c2d91e0f6a3");

        public void Send(ArraySegment<byte> line)
        {
            // WriteString would turn everything outside ASCII into question marks.
            using var message = new OutgoingMessage();
            message.SetRawBytes(line.ToArray());
            QueueMessageToSend(message);
        }

        protected override void OnMessageReceived(IncomingMessage message) { }
    }
}
#endif
