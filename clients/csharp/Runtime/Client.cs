#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;
using System.Threading.Tasks;

namespace Fracas
{
    /// <summary>
    /// A player or a spectator. Use it from one thread, and call <see cref="Poll"/> there on every
    /// frame: all events are raised, and all tasks completed, inside that call.
    /// </summary>
    public sealed class Client : IDisposable
    {
        const double RequeueSeconds = 3;
        const int MaxRememberedFights = 1024;

        readonly Queue<Action> callbacks = new Queue<Action>();
        readonly Dictionary<string, LiveFight> fights = new Dictionary<string, LiveFight>();
        readonly Queue<string> ownFights = new Queue<string>();
        // A `queue` or a `rematch`. It is repeated, which is harmless, since a restart loses tickets.
        Request? ticket;
        double requeueAt;
        Link.Call? entering;

        public Client(string url, ClientOptions? options = null) =>
            Link = new Link(url, options ?? new ClientOptions(), this);

        /// <summary><see cref="State"/>, <see cref="Lobby"/> or <see cref="Room"/> has changed.</summary>
        public event Action? Changed;

        /// <summary>A fight of the player's: a new one, or one that was live at the first sign-in.</summary>
        public event Action<LiveFight>? Matched;

        /// <summary>The ticket or the room is gone, and no fight will come of it.</summary>
        public event Action<FracasException>? Letdown;

        /// <summary>Every message that answers no request.</summary>
        public event Action<Message>? Pushed;

        public LinkState State => Link.State;

        /// <summary>Why the client is closed.</summary>
        public FracasException? Failure => Link.Failure;

        /// <summary>The latest sign-in. Save its token to come back as the same guest.</summary>
        public WelcomeMessage? Welcome { get; private set; }

        public LobbyMessage? Lobby { get; private set; }
        public RoomMessage? Room { get; private set; }

        internal Link Link { get; }
        internal bool InFight => fights.Values.Any(fight => fight.Followed && fight.Side is not null);

        /// <summary>Does what is due. If a handler throws, the next call carries on after it.</summary>
        public void Poll()
        {
            if (ticket is not null && Link.Now >= requeueAt)
            {
                requeueAt = double.PositiveInfinity;
                entering = Link.Post(ticket, OnQueued, LetDown);
            }
            for (var busy = true; busy || callbacks.Count > 0;)
            {
                if (callbacks.Count > 0) callbacks.Dequeue()();
                else busy = Link.Step();
            }
        }

        /// <summary>Sends any request, as often as it takes. A refusal is a <see cref="FracasException"/>.</summary>
        public Task<Message> Send(Request request) => Send<Message>(request);

        /// <inheritdoc cref="Send(Request)"/>
        public Task<TReply> Send<TReply>(Request request) where TReply : Message
        {
            var reply = new TaskCompletionSource<TReply>();
            void Failed(Exception why) => Later(() => reply.TrySetException(why));
            void Answered(Message message)
            {
                if (message is RoomMessage room && Room?.Code == room.Code) Show(null, room);
                if (message is TReply expected) Later(() => reply.TrySetResult(expected));
                else Failed(new InvalidCastException($"the reply is a {message.GetType().Name}"));
            }
            if ((string?)request.Json["type"] is "queue" or "rematch" or "create" or "join" or "leave")
                Enter(request, Answered, Failed);
            else Link.Post(request, Answered, Failed);
            return reply.Task;
        }

        /// <summary>Follows a fight, live or finished, from now or from its first event.</summary>
        public LiveFight Watch(string fight, bool fromStart = false)
        {
            if (fights.TryGetValue(fight, out var known) && known.Followed) return known;
            var followed = Follow(fight, fromStart || ownFights.Contains(fight));
            followed.Subscribe();
            return followed;
        }

        /// <summary>Tests the connection, or dials, now. Call it when the app returns to the foreground.</summary>
        public void Wake() => Link.Wake();

        public void Dispose()
        {
            Link.Close(new FracasException("the client is closed"));
            Poll();
        }

        /// <summary>The game's code runs between messages, so it cannot leave one half handled.</summary>
        internal void Later(Action callback) => callbacks.Enqueue(callback);

        internal void Resume(WelcomeMessage welcome)
        {
            var first = Welcome is null;
            Welcome = welcome;
            foreach (var fight in fights.Values.ToArray()) fight.Subscribe();
            foreach (var own in welcome.Fights)
            {
                if (first && own.Ended) ownFights.Enqueue(own.Fight);
                else AddOwnFight(own.Fight, endsWait: !first);
            }
            if (welcome.Room is not null) Show(null, welcome.Room);
            else if (Room is not null) LetDown(new FracasException($"room {Room.Code} is gone", "not_found"));
        }

        internal void OnLinkChanged()
        {
            if (Failure is not null)
            {
                StopWaiting();
                foreach (var fight in fights.Values) fight.Fail(Failure);
            }
            Later(() => Changed?.Invoke());
        }

        internal void OnPush(Message message)
        {
            fights.TryGetValue((string?)message.Json["fight"] ?? "", out var fight);
            switch (message)
            {
                // For a known fight, the server has started over from events that are already here.
                case MatchedMessage known when ownFights.Contains(known.Fight): fight?.Subscribe(); break;
                case MatchedMessage match: AddOwnFight(match.Fight, subscribed: true); break;
                case LobbyMessage lobby when ticket is not null: Show(lobby, null); break;
                case RoomMessage room: Show(null, room); break;
                case ErrorMessage error when Room is not null: LetDown(new FracasException(error)); break;
                default: fight?.OnPush(message); break;
            }
            Later(() => Pushed?.Invoke(message));
        }

        /// <summary>Takes a ticket, enters a room or leaves. Each of these replaces the one before.</summary>
        void Enter(Request wanted, Action<Message> answered, Action<FracasException> failed)
        {
            var request = new Request(Json.Of(wanted.Json.Fields));
            var type = (string?)request.Json["type"];
            if (type is "queue" or "create" && request.Json["key"].IsNull) request.Json["key"] = Guid.NewGuid().ToString();
            StopWaiting();
            Link.Fail(entering, new FracasException("a later request replaced this one", "stale"));
            if (type is "queue" or "rematch") (ticket, requeueAt) = (request, double.PositiveInfinity);
            var latest = ownFights.LastOrDefault();
            entering = Link.Post(request, reply =>
            {
                // Taking a room's last seat starts the fight, and `matched` may overtake this reply.
                if (reply is RoomMessage room && ownFights.LastOrDefault() == latest) Show(null, room);
                if (type == "leave") StopWaiting();
                OnQueued(reply);
                answered(reply);
            }, why =>
            {
                ticket = null;
                failed(why);
            });
        }

        void OnQueued(Message reply)
        {
            requeueAt = Link.Now + RequeueSeconds;
            if ((string?)reply.Json["fight"] is not { } fight) return;
            AddOwnFight(fight);
            ticket = null;
        }

        void AddOwnFight(string id, bool subscribed = false, bool endsWait = true)
        {
            if (ownFights.Contains(id)) return;
            ownFights.Enqueue(id);
            if (ownFights.Count > MaxRememberedFights) ownFights.Dequeue();
            var fight = fights.TryGetValue(id, out var watched) && watched.Followed ? watched : Follow(id, true);
            if (!subscribed || fight == watched) fight.Subscribe();
            if (endsWait) StopWaiting();
            Later(() => Matched?.Invoke(fight));
        }

        LiveFight Follow(string id, bool fromStart)
        {
            foreach (var over in fights.Values.Where(each => !each.Followed).ToArray()) fights.Remove(over.Id);
            return fights[id] = new LiveFight(this, id, fromStart);
        }

        void LetDown(FracasException why)
        {
            if (ticket is not null || Room is not null) Later(() => Letdown?.Invoke(why));
            StopWaiting();
        }

        void StopWaiting()
        {
            ticket = null;
            Show(null, null);
        }

        void Show(LobbyMessage? lobby, RoomMessage? room)
        {
            if (lobby != Lobby || room != Room) Later(() => Changed?.Invoke());
            (Lobby, Room) = (lobby, room);
        }
    }
}
