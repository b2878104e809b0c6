// The programs that test_csharp_client.py and test_every_sdk.py run. The first argument picks one.
using System;
using System.Collections.Generic;
using System.Linq;
using System.Runtime.CompilerServices;
using System.Threading;
using System.Threading.Tasks;
using Fracas;

static class Checks
{
    static readonly List<Client> clients = new();
    static readonly Thread main = Thread.CurrentThread;
    static string url;

    static int Main(string[] arguments)
    {
        url = arguments.ElementAtOrDefault(1);
        var check = arguments[0] switch
        {
            "player" => Player(arguments.ElementAtOrDefault(2)),
            "json" => EchoJson(),
            "room" => Room(),
            "teams" => Teams(),
            "ticket" => Ticket(),
            "refusals" => Refusals(),
            _ => Manual(),
        };
        Until(() => check.IsCompleted);
        if (check.IsFaulted) Console.Error.WriteLine(check.Exception);
        return check.IsFaulted ? 1 : 0;
    }

    static void Until(Func<bool> condition)
    {
        for (; !condition(); Thread.Sleep(5))
            foreach (var client in clients.ToArray()) client.Poll();
    }

    static void Expect(bool truth, [CallerLineNumber] int line = 0)
    {
        if (!truth || Thread.CurrentThread != main) throw new Exception($"line {line} is false, or on another thread");
    }

    static Client SignIn(ClientOptions options = null, string address = null)
    {
        clients.Add(new Client(address ?? url, options));
        return clients.Last();
    }

    static Task<LiveFight> NextFight(Client client)
    {
        var next = new TaskCompletionSource<LiveFight>();
        client.Matched += fight => next.TrySetResult(fight);
        return next.Task;
    }

    static async Task<FracasException> Refusal(Task request)
    {
        try { await request; }
        catch (FracasException refusal) { return refusal; }
        throw new Exception("it was not refused");
    }

    static async Task Player(string token)
    {
        var client = SignIn(new() { Token = token });
        var next = NextFight(client);
        if (token is null) _ = client.Send(new QueueRequest("arena", versus: "bots"));
        var fight = await next;
        var acts = new List<Task<bool>>();
        fight.Happened += (seq, happening) => Console.WriteLine($"{seq} {happening}");
        fight.Prompted += prompt => acts.Add(prompt.Act(prompt.Message.Legal[0]));
        Until(() => (fight.Result ?? (object)fight.Failure) is not null && acts.All(act => act.IsCompleted));
        Expect(acts.All(act => act.Result));
        if (fight.Failure is not null) throw fight.Failure;
    }

    static Task EchoJson()
    {
        while (Console.ReadLine() is { } line) Console.WriteLine(Json.Parse(line));
        return Task.CompletedTask;
    }

    static async Task Room()
    {
        var (ada, bo, viewer) = (SignIn(new() { Name = "Åsa 🐉" }), SignIn(), SignIn(new() { Spectate = true }));
        var (herMatch, hisMatch) = (NextFight(ada), NextFight(bo));
        var pushed = new List<Message>();
        ada.Pushed += pushed.Add;
        var loadout = new Json { ["level"] = 7 };
        var room = await ada.Send<RoomMessage>(new CreateRequest("duel", loadout));
        Expect(ada.Room == room && room.Players[0].Name == "Åsa 🐉");
        _ = bo.Send(new JoinRequest(room.Code, loadout));
        Until(() => herMatch.IsCompleted && hisMatch.IsCompleted);
        var (hers, his) = (herMatch.Result, hisMatch.Result);
        Until(() => hers.OpenPrompts.Any() && his.OpenPrompts.Any());
        Expect(hers.Side == 1 - his.Side && ada.Room is null && bo.Room is null);

        var prompt = hers.OpenPrompts.Single();
        Expect((await Refusal(prompt.Act(new Json { ["type"] = "dance" }))).Code == "illegal");
        Expect(prompt.Open && prompt.MsLeft > 0);
        Expect(await prompt.Act(prompt.Message.Legal[0]) && !prompt.Open);
        Expect(!await prompt.Act(prompt.Message.Legal[1]));

        var seen = viewer.Watch(hers.Id);
        var numbers = new List<long>();
        seen.Joined += snapshot => numbers.Add(snapshot.Seq);
        seen.Happened += (seq, _) => numbers.Add(seq);
        Until(() => numbers.Any());
        await bo.Send(new AutopilotRequest(his.Id, true));
        Until(() => !his.OpenPrompts.Any());
        await ada.Send(new ForfeitRequest(hers.Id));
        Until(() => seen.Result is not null);
        Expect(seen.Side is null && (int)seen.Result["winner"] == his.Side);
        Expect(numbers.SequenceEqual(numbers.Select((_, at) => numbers[0] + at)));
        Expect(pushed.OfType<MatchedMessage>().Single().Mode == "duel");
        var row = (await ada.Send<HistoryMessage>(new GetHistoryRequest(limit: 1))).Rows.Single();
        Expect(row.Fight == hers.Id && row.Private && row.Places.Count == 2 && row.RatingChange is null);

        var again = NextFight(ada);
        await ada.Send(new RematchRequest(hers.Id));
        await bo.Send(new RematchRequest(his.Id));
        Expect((await again).Id != hers.Id);
    }

    static async Task Teams()
    {
        var host = SignIn();
        var match = NextFight(host);
        var clock = new ClockData(40, bankSeconds: 90.5);
        await host.Send(new CreateRequest("tandem", options: new Json { ["life"] = 6 }, clock: clock));
        await host.Send(new ChooseTeamRequest(1));
        Expect(host.Room.Clock.BankSeconds == 90.5 && (int)host.Room.Options["life"] == 6 && host.Room.Players[0].Team == 1);
        await host.Send(new StartRoomRequest());
        var fight = await match;
        Until(() => fight.Private["hand"].Items.Count == 3);

        var four = new[] { SignIn(), SignIn(), SignIn(), SignIn() };
        var matches = four.Select(NextFight).ToArray();
        var presence = new List<PresenceMessage>();
        four[0].Pushed += message => presence.AddRange(new[] { message }.OfType<PresenceMessage>());
        for (var at = 0; at < 4; at++) await four[at].Send(new QueueRequest("tandem", party: $"word {at % 2}", partySize: 2));
        Until(() => matches.All(each => each.IsCompleted && each.Result.Side is not null));
        var sides = matches.Select(each => each.Result.Side).ToArray();
        Expect(sides[0] / 2 == sides[2] / 2);
        four[1].Dispose();
        Until(() => presence.Any(each => each.Side == sides[1] && !each.Online));
    }

    // It waits on its input while the test kills the server and starts it again.
    static async Task Ticket()
    {
        var (waiter, host) = (SignIn(), SignIn());
        var match = NextFight(waiter);
        FracasException letdown = null;
        host.Letdown += why => letdown = why;
        await host.Send(new QueueRequest("royale"));
        Until(() => host.Lobby?.Waiting == 1);
        await host.Send(new LeaveRequest());
        Expect(host.Lobby is null && (await host.Send<LobbiesMessage>(new ListLobbiesRequest())).Lobbies.Count == 0);
        await waiter.Send(new QueueRequest("arena"));
        var options = new ClientOptions();
        var fighter = SignIn(options);
        var own = NextFight(fighter);
        await fighter.Send(new QueueRequest("arena", versus: "bots"));
        var fight = await own;
        Until(() => fight.OpenPrompts.Any());
        options.Patience = TimeSpan.Zero; // It does not run out in a fight.

        Console.WriteLine("queued");
        var restart = Task.Run(Console.ReadLine);
        Until(() => restart.IsCompleted);
        await fighter.Send(new ForfeitRequest(fight.Id));
        await host.Send(new QueueRequest("arena"));
        await match;
        Expect(letdown is null);
    }

    static async Task Refusals()
    {
        var client = SignIn();
        Expect((await Refusal(client.Send(new QueueRequest("chess")))).Code == "not_found");
        var unknown = client.Watch("nothing");
        Until(() => unknown.Failure?.Code == "not_found");

        var forger = SignIn(new() { Token = "forged" });
        Expect((await Refusal(forger.Send(new PingRequest()))).Code == "unauthorized" && forger.State == LinkState.Closed);

        var tries = 0;
        var renewed = SignIn(new() { FreshToken = () => Task.FromResult(tries++ == 0 ? null : client.Welcome.Token) });
        await renewed.Send(new PingRequest());
        Until(() => client.Failure?.CloseCode == 4003);
        Expect(tries > 1 && renewed.Welcome.Player == client.Welcome.Player);

        var astray = SignIn(new() { Patience = TimeSpan.FromSeconds(0.3) }, url + "/nowhere");
        Expect((await Refusal(astray.Send(new PingRequest()))).Message.Contains("/nowhere"));

        var unanswered = renewed.Send(new PingRequest());
        renewed.Dispose();
        Expect((await Refusal(unanswered)).Message == "the client is closed");
    }

    static Task Manual()
    {
        using var battle = new Battle(url, null);
        for (; !battle.Over; Thread.Sleep(5)) battle.Update();
        return Task.CompletedTask;
    }
}
