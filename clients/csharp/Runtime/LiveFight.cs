#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;
using System.Threading.Tasks;

namespace Fracas
{
    /// <summary>One fight, as a player or a spectator follows it.</summary>
    public sealed class LiveFight
    {
        readonly Client client;
        readonly bool fromStart;
        readonly Dictionary<string, Prompt> prompts = new Dictionary<string, Prompt>();
        bool subscribed = true;
        long? mark;
        Link.Call? subscribing;

        internal LiveFight(Client client, string id, bool fromStart) =>
            (this.client, Id, this.fromStart) = (client, id, fromStart);

        /// <summary>The fight as it stood when a spectator came in. Events follow from there.</summary>
        public event Action<SnapshotMessage>? Joined;

        /// <summary>Each event with its number, once and in order, up to `fight_ended`.</summary>
        public event Action<long, Json>? Happened;

        /// <summary>A fighter must choose. An unanswered prompt comes again if the server repeats it.</summary>
        public event Action<Prompt>? Prompted;

        /// <summary>The fight can no longer be followed.</summary>
        public event Action<FracasException>? Failed;

        public string Id { get; }

        /// <summary>The player's own side, from the first event on. Null for a spectator.</summary>
        public int? Side { get; private set; }

        /// <summary>The number of the latest event received.</summary>
        public long Seq { get; private set; }

        /// <summary>The `fight_ended` event, once it has come.</summary>
        public Json? Result { get; private set; }

        /// <summary>What only this player may see, such as its hand.</summary>
        public Json Private { get; private set; } = Json.Null;

        public FracasException? Failure { get; private set; }
        public IEnumerable<Prompt> OpenPrompts => prompts.Values.Where(prompt => prompt.Open).ToArray();

        internal bool Followed => Result is null && Failure is null;

        public void Unwatch()
        {
            if (!Followed) return;
            Failure = new FracasException($"fight {Id} is no longer watched");
            client.Link.Fail(subscribing, Failure);
            client.Link.Post(new UnwatchRequest(Id), _ => { }, _ => { });
        }

        /// <summary>Ask for the missing events. Messages before the reply are stale, and are ignored.</summary>
        internal void Subscribe()
        {
            if (!subscribed || !Followed) return;
            subscribed = false;
            var after = Seq > 0 || fromStart ? Seq : (long?)null;
            subscribing = client.Link.Post(new WatchRequest(Id, after: after, mark: mark), OnSubscribed, Fail);
        }

        internal void OnPush(Message message)
        {
            if (!subscribed || !Followed) return;
            if (message is EventsMessage batch) OnEvents(batch);
            else if (message is PromptMessage prompt) OnPrompt(prompt);
            else if (message is PrivateMessage secret) Private = secret.View;
            else if (message is ParkedMessage { Parked: true }) ClosePrompts();
            else if (message is PromptClosedMessage closed)
                foreach (var each in prompts.Values) each.Active &= each.Message.Prompt != closed.Prompt;

            foreach (var prompt in prompts.Values.Where(each => each.Open && !each.Announced))
            {
                prompt.Announced = true;
                client.Later(() => { if (prompt.Open) Prompted?.Invoke(prompt); });
            }
        }

        internal void Fail(FracasException why)
        {
            if (!Followed) return;
            Failure = why;
            client.Later(() => Failed?.Invoke(why));
        }

        void OnSubscribed(Message reply)
        {
            subscribed = true;
            ClosePrompts();
            if (reply is not SnapshotMessage snapshot) return;
            (Seq, Result) = (snapshot.Seq, snapshot.Result.IsNull ? null : snapshot.Result);
            mark = snapshot.Mark;
            FindSide(snapshot.Json["sides"]);
            client.Later(() => Joined?.Invoke(snapshot));
        }

        void OnEvents(EventsMessage batch)
        {
            if (batch.Seq != Seq + 1)
            {
                Fail(new FracasException($"fight {Id}: event {batch.Seq} came after {Seq}"));
                return;
            }
            mark = batch.Mark;
            foreach (var happening in batch.Events)
            {
                var seq = ++Seq;
                if ((string?)happening["type"] == "fight_started") FindSide(happening["sides"]);
                if ((string?)happening["type"] == "fight_ended") Result = happening;
                client.Later(() => Happened?.Invoke(seq, happening));
            }
        }

        void OnPrompt(PromptMessage message)
        {
            prompts.TryGetValue(message.Fighter, out var known);
            if (known?.Message.Prompt == message.Prompt) known.Renew(message);
            else if (known is null || known.Message.Prompt < message.Prompt)
            {
                if (known is not null) known.Active = false;
                prompts[message.Fighter] = new Prompt(client, this, message);
            }
        }

        // The server resends those that are still open.
        void ClosePrompts()
        {
            foreach (var prompt in prompts.Values) prompt.Active = false;
        }

        void FindSide(Json sides)
        {
            if (client.Welcome?.Player is not { } player) return;
            foreach (var side in sides.Items)
                if ((string?)side["player"] == player) Side = (int)side["side"];
        }
    }

    /// <summary>One of the player's fighters must choose.</summary>
    public sealed class Prompt
    {
        readonly Client client;
        readonly LiveFight fight;
        // By the wall clock, which runs on while a phone sleeps.
        DateTime receivedAt = DateTime.UtcNow;
        int answers;
        internal bool Active = true, Announced;

        internal Prompt(Client client, LiveFight fight, PromptMessage message) =>
            (this.client, this.fight, Message) = (client, fight, message);

        /// <summary>The server's latest word on it, with its Fighter, Sheet, Legal and View.</summary>
        public PromptMessage Message { get; private set; }

        public long MsLeft => Math.Clamp(
            Message.MsLeft - (long)(DateTime.UtcNow - receivedAt).TotalMilliseconds, 0, Message.MsLeft);

        /// <summary>Whether it still waits for an answer, as far as this client knows.</summary>
        public bool Open => Active && answers == 0 && fight.Followed && Message.Seq <= fight.Seq;

        /// <summary>
        /// True once the action is on the server's disk, and false if it came too late. If the rules
        /// refuse it, the task fails with the code `illegal`, and the prompt is open again.
        /// </summary>
        public Task<bool> Act(Json action)
        {
            var acked = new TaskCompletionSource<bool>();
            var request = new ActRequest(fight.Id, Message.Prompt, action);
            client.Link.Post(request, _ => client.Later(() => acked.SetResult(true)), why => client.Later(() =>
            {
                if (why.Code == "stale") acked.SetResult(false);
                else
                {
                    answers--;
                    acked.SetException(why);
                }
            }));
            answers++;
            return acked.Task;
        }

        internal void Renew(PromptMessage message) =>
            (Message, receivedAt, Active, Announced) = (message, DateTime.UtcNow, true, false);
    }
}
