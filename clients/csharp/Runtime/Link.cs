#nullable enable
using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.Linq;
using System.Threading.Tasks;

namespace Fracas
{
    public enum LinkState { Connecting, Online, Reconnecting, Closed }

    public sealed class ClientOptions
    {
        /// <summary>A new guest's name.</summary>
        public string? Name { get; set; }

        /// <summary>A guest's saved token, or a studio's JWT.</summary>
        public string? Token { get; set; }

        /// <summary>For a token that expires. It is called before each sign-in.</summary>
        public Func<Task<string>>? FreshToken { get; set; }

        /// <summary>Only look: nobody is stored, and no other connection is replaced.</summary>
        public bool Spectate { get; set; }

        /// <summary>How long to keep dialling, or repeating a request, while the player has no live fight.</summary>
        public TimeSpan Patience { get; set; } = TimeSpan.FromMinutes(5);
    }

    /// <summary>
    /// A signed-in connection that is dialled again when it is lost. Each unanswered request is
    /// sent again on the next socket, which the protocol makes safe. Times are in seconds.
    /// </summary>
    sealed class Link
    {
        const double Never = double.PositiveInfinity;
        const double DialSeconds = 10, FirstConnectionSeconds = 10, AnswerSeconds = 3;
        const int MaxInFlight = 64, MaxUnanswered = 1024;

        static readonly Stopwatch clock = Stopwatch.StartNew();
        readonly Random random = new Random(Guid.NewGuid().GetHashCode());
        readonly List<Call> calls = new List<Call>();
        readonly Uri url;
        readonly ClientOptions options;
        readonly Client client;
        Connection? connection;
        string? guestToken;
        int lastId, failures;
        double dialAt, lostAt = Now, pingAt = Never, silentAt = Never, heartbeat;

        public Link(string url, ClientOptions options, Client client)
        {
            if (!Uri.TryCreate(url, UriKind.Absolute, out var parsed) || parsed.Scheme is not ("ws" or "wss"))
                throw new ArgumentException($"\"{url}\" is not a URL like ws://127.0.0.1:8765/ws");
            (this.url, this.options, this.client) = (parsed, options, client);
        }

        public static double Now => clock.Elapsed.TotalSeconds;
        public LinkState State { get; private set; }
        public FracasException? Failure { get; private set; }

        /// <summary>Handle one message, or else the timers. True if there may be more to do.</summary>
        public bool Step()
        {
            if (State == LinkState.Closed) return false;
            switch (connection?.Take())
            {
                case Message message: Receive(message); return true;
                case FracasException why: Lose(why); return true;
            }
            if (connection is null && Now >= dialAt) Dial();
            else if (Now >= silentAt || calls.Any(call => Now >= call.SuspectAt))
                Lose(new FracasException($"{url} gives no answer"));
            else if (Now >= pingAt) Ping(heartbeat);
            Flush();
            return false;
        }

        public Call Post(Request request, Action<Message> answered, Action<FracasException> failed)
        {
            var fields = Json.Of(request.Json.Fields);
            fields["id"] = lastId = lastId % int.MaxValue + 1;
            var call = new Call(fields, answered, failed);
            if (Failure is not null) failed(Failure);
            else if (calls.Count >= MaxUnanswered) failed(new FracasException("too many requests are unanswered"));
            else calls.Add(call);
            Flush();
            return call;
        }

        /// <summary>Stop sending a request, unless it has already been answered.</summary>
        public void Fail(Call? call, FracasException why)
        {
            if (call is not null && calls.Remove(call)) call.Failed(why);
        }

        public void Wake()
        {
            (failures, dialAt, lostAt) = (0, 0, Now);
            if (State == LinkState.Online) Ping(AnswerSeconds);
        }

        public void Close(FracasException why)
        {
            if (Failure is not null) return;
            Failure = why;
            connection?.Close();
            SetState(LinkState.Closed);
            foreach (var call in calls.ToArray()) Fail(call, why);
        }

        void Dial()
        {
            connection = new Connection(url, Hello());
            silentAt = Now + DialSeconds;
        }

        async Task<Request> Hello()
        {
            var token = options.Token ?? guestToken;
            if (options.FreshToken is not null)
            {
                token = await options.FreshToken().ConfigureAwait(false);
                // With no token, the server would make a new guest.
                if (string.IsNullOrEmpty(token)) throw new FracasException("FreshToken gave no token");
            }
            return new HelloRequest(name: options.Name, token: token, spectate: options.Spectate);
        }

        // Silence counts from a ping, since a paused app's last message may be long past.
        void Ping(double seconds)
        {
            // Without an id, an error in reply to it would look like a pushed error.
            connection!.Send("{\"type\":\"ping\",\"id\":0}");
            (pingAt, silentAt) = (Now + heartbeat, Math.Min(silentAt, Now + seconds));
        }

        void Receive(Message message)
        {
            if (message is WelcomeMessage welcome)
            {
                (guestToken, heartbeat, failures) = (welcome.Token, welcome.HeartbeatMs / 1000.0, 0);
                (pingAt, silentAt) = (Now + heartbeat, Never);
                client.Resume(welcome);
                SetState(LinkState.Online);
            }
            else if (State == LinkState.Online)
            {
                silentAt = Never;
                var re = message.Json["re"];
                if (re.IsNull && message is ErrorMessage { Code: "banned" } ban) Lose(new FracasException(ban));
                else if (re.IsNull) client.OnPush(message);
                else if (calls.Find(each => each.Id == (int)re) is { } call) Answer(call, message);
            }
            else if (message is ErrorMessage refusal) Lose(new FracasException(refusal));
        }

        void Answer(Call call, Message reply)
        {
            if (reply is not ErrorMessage error)
            {
                calls.Remove(call);
                call.Answered(reply);
                return;
            }
            call.Refusal = new FracasException(error);
            call.SuspectAt = Never;
            call.SendAt = Now + (error.RetryMs ?? 0) / 1000.0 + Backoff(call.Refusals++);
            if (!call.Refusal.Passing) Fail(call, call.Refusal);
        }

        void Flush()
        {
            if (State != LinkState.Online) return;
            foreach (var call in calls.Take(MaxInFlight).ToArray())
            {
                if (Now >= call.ExpiresAt && !client.InFight)
                    Fail(call, call.Refusal ?? new FracasException("no answer came"));
                else if (Now >= call.SendAt)
                {
                    connection!.Send(call.Text);
                    call.SendAt = Never;
                    call.ExpiresAt = Math.Min(call.ExpiresAt, Now + options.Patience.TotalSeconds);
                    if (call.IsAct) call.SuspectAt = Now + AnswerSeconds * Math.Pow(2, call.Suspicions);
                }
            }
        }

        void Lose(FracasException why)
        {
            connection?.Close();
            (connection, pingAt, silentAt) = (null, Never, Never);
            foreach (var call in calls)
            {
                // The server may only be slow, so the next wait is longer.
                if (Now >= call.SuspectAt) call.Suspicions++;
                (call.SendAt, call.SuspectAt, call.ExpiresAt) = (0, Never, Never);
            }
            if (State == LinkState.Online) lostAt = Now;
            var patience = client.InFight ? Never : options.Patience.TotalSeconds;
            if (State == LinkState.Connecting) patience = Math.Min(patience, FirstConnectionSeconds);
            var refused = why.Code is not (null or "full") && !why.Passing;
            if (refused || why.CloseCode is 1008 or 1009 or 4003 or 4004 || Now - lostAt > patience)
            {
                Close(why);
                return;
            }
            dialAt = Now + Backoff(failures++);
            if (State == LinkState.Online) SetState(LinkState.Reconnecting);
        }

        // Jittered, so that a restarted server's clients do not all return at once.
        double Backoff(int attempt) => Math.Min(0.2 * Math.Pow(2, attempt), 5) * (1 + random.NextDouble()) / 2;

        void SetState(LinkState state)
        {
            State = state;
            client.OnLinkChanged();
        }

        /// <summary>A request that awaits its reply.</summary>
        public sealed class Call
        {
            public readonly int Id;
            public readonly string Text;
            public readonly bool IsAct;
            public readonly Action<Message> Answered;
            public readonly Action<FracasException> Failed;
            public FracasException? Refusal;
            public int Refusals, Suspicions;
            // At SuspectAt, an action has gone unanswered for so long that the socket is given up.
            public double SendAt, SuspectAt = Never, ExpiresAt = Never;

            public Call(Json fields, Action<Message> answered, Action<FracasException> failed)
            {
                (Id, Text, IsAct) = ((int)fields["id"], fields.ToString(), (string?)fields["type"] == "act");
                (Answered, Failed) = (answered, failed);
            }
        }
    }
}
