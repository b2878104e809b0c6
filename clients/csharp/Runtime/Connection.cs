#nullable enable
using System;
using System.Collections.Concurrent;
using System.IO;
using System.Net.WebSockets;
using System.Text;
using System.Threading;
using System.Threading.Tasks;

namespace Fracas
{
    /// <summary>One socket. It is the only part of the client that runs on other threads.</summary>
    sealed class Connection
    {
        const int MaxMessageBytes = 64 << 20;
        const int MaxUnreadMessages = 1024;

        readonly ClientWebSocket socket = new ClientWebSocket();
        readonly CancellationTokenSource closing = new CancellationTokenSource();
        readonly SemaphoreSlim room = new SemaphoreSlim(MaxUnreadMessages);
        // Messages, and last of all the FracasException that says why no more will come.
        readonly ConcurrentQueue<object> received = new ConcurrentQueue<object>();
        Task sending;

        public Connection(Uri url, Task<Request> hello)
        {
            socket.Options.AddSubProtocol("fracas.v1.json");
            if (url.IsLoopback) socket.Options.Proxy = null;
            var opening = sending = Task.Run(async () =>
            {
                var text = (await hello).ToString();
                await socket.ConnectAsync(url, closing.Token);
                await Write(text);
            });
            Task.Run(async () =>
            {
                try
                {
                    await opening;
                    await Read();
                }
                catch (Exception error)
                {
                    var cause = error.GetBaseException().Message;
                    received.Enqueue(new FracasException($"cannot reach {url}: {cause}"));
                }
                socket.Dispose();
            });
        }

        public object? Take()
        {
            if (!received.TryDequeue(out var next)) return null;
            room.Release();
            return next;
        }

        // A socket takes one send at a time. If one fails, so does the read, which reports it.
        public void Send(string text) =>
            sending = sending.ContinueWith(_ => Write(text), TaskScheduler.Default).Unwrap();

        public void Close() => closing.Cancel();

        Task Write(string text) => socket.SendAsync(
            new ArraySegment<byte>(Encoding.UTF8.GetBytes(text)), WebSocketMessageType.Text, true, closing.Token);

        async Task Read()
        {
            var buffer = new byte[16384];
            var message = new MemoryStream();
            while (true)
            {
                var part = await socket.ReceiveAsync(new ArraySegment<byte>(buffer), closing.Token);
                message.Write(buffer, 0, part.Count);
                if (message.Length > MaxMessageBytes)
                {
                    received.Enqueue(new FracasException("the server's message is too big", closeCode: 1009));
                    return;
                }
                if (part.CloseStatus is { } status)
                {
                    var cause = $"{part.CloseStatusDescription} (close code {(int)status})";
                    received.Enqueue(new FracasException(cause, closeCode: (int)status));
                    return;
                }
                if (!part.EndOfMessage) continue;
                await room.WaitAsync(closing.Token);
                received.Enqueue(Message.From(Json.Parse(Encoding.UTF8.GetString(message.ToArray()))));
                message = new MemoryStream();
            }
        }
    }
}
