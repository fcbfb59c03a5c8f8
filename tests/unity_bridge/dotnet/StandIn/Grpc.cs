// Unity's gRPC library needs a native part that the assemblies lack. This carries the same unary
// call over .NET's HTTP/2, so that Unity's own RpcCommunicator and messages run unchanged.
using System;
using System.Buffers.Binary;
using System.Net;
using System.Net.Http;
using System.Threading;
using System.Threading.Tasks;

namespace Grpc.Core
{
    public enum MethodType { }
    public enum StatusCode { Unavailable = 14 }

    public class Metadata { }
    public class CallCredentials { }
    public class ContextPropagationToken { }
    public class WriteOptions { }

    public struct Status
    {
        public StatusCode StatusCode => StatusCode.Unavailable;
    }

    public class RpcException : Exception
    {
        public Status Status => default;
    }

    public struct CallOptions
    {
        public CallOptions(
            Metadata headers, DateTime? deadline, CancellationToken cancellation, WriteOptions options,
            ContextPropagationToken propagation, CallCredentials credentials) { }
    }

    public class ChannelCredentials
    {
        public static ChannelCredentials Insecure => null;
    }

    public class Channel
    {
        internal readonly string Target;

        public Channel(string target, ChannelCredentials credentials) => Target = target;

        public Task ShutdownAsync() => Task.CompletedTask;
    }

    public record Marshaller<T>(Func<T, byte[]> Write, Func<byte[], T> Read);

    public static class Marshallers
    {
        public static Marshaller<T> Create<T>(Func<T, byte[]> write, Func<byte[], T> read) => new(write, read);
    }

    public record Method<TRequest, TResponse>(
        MethodType Type, string Service, string Name, Marshaller<TRequest> Request, Marshaller<TResponse> Response);

    public class ClientBase
    {
        protected CallInvoker CallInvoker { get; init; }
    }

    public class ClientBase<T> : ClientBase
    {
        public ClientBase(Channel channel) => CallInvoker = new CallInvoker(channel.Target);
    }

    public class CallInvoker
    {
        const int k_FrameHeader = 5;

        readonly HttpClient m_Client;

        public CallInvoker(string target) => m_Client = new HttpClient(new SocketsHttpHandler { UseProxy = false })
        {
            BaseAddress = new Uri($"http://{target}"),
            DefaultRequestVersion = HttpVersion.Version20,
            DefaultVersionPolicy = HttpVersionPolicy.RequestVersionExact,
            DefaultRequestHeaders = { { "te", "trailers" } },
        };

        public TResponse BlockingUnaryCall<TRequest, TResponse>(
            Method<TRequest, TResponse> method, string host, CallOptions options, TRequest request)
        {
            var message = method.Request.Write(request);
            var frame = new byte[k_FrameHeader + message.Length];
            BinaryPrimitives.WriteInt32BigEndian(frame.AsSpan(1), message.Length);
            message.CopyTo(frame, k_FrameHeader);
            var content = new ByteArrayContent(frame) { Headers = { { "content-type", "application/grpc" } } };
            try
            {
                var reply = m_Client.PostAsync($"/{method.Service}/{method.Name}", content).Result.Content.ReadAsByteArrayAsync().Result;
                return reply.Length >= k_FrameHeader ? method.Response.Read(reply[k_FrameHeader..]) : throw new RpcException();
            }
            catch (AggregateException)
            {
                throw new RpcException();
            }
        }
    }
}
