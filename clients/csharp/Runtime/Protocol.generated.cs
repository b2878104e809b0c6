// Generated from the protocol's schema by `make protocol`. Do not edit.
#nullable enable
using System.Collections.Generic;
using System.Linq;

namespace Fracas
{
    /// <summary>Backend only. End a live fight, unrated.</summary>
    public sealed class AbortRequest : Request
    {
        public AbortRequest(string @fight) : base(new Json())
        {
            Json["type"] = "abort";
            Json["fight"] = Json.Of(@fight);
        }
    }

    /// <summary>The action is on disk.</summary>
    public sealed class AckMessage : Message
    {
        internal AckMessage(Json json) : base(json) { }
        public string Fight => (string)Json["fight"]!;
        public long Prompt => (long)Json["prompt"]!;
    }

    /// <summary>Answer a prompt. It is safe to send again.</summary>
    public sealed class ActRequest : Request
    {
        public ActRequest(string @fight, long @prompt, Json @action) : base(new Json())
        {
            Json["type"] = "act";
            Json["fight"] = Json.Of(@fight);
            Json["prompt"] = Json.Of(@prompt);
            Json["action"] = Json.Of(@action);
        }
    }

    public sealed class AutopilotRequest : Request
    {
        public AutopilotRequest(string @fight, bool @on) : base(new Json())
        {
            Json["type"] = "autopilot";
            Json["fight"] = Json.Of(@fight);
            Json["on"] = Json.Of(@on);
        }
    }

    /// <summary>Backend only. Keep a player out, for good or for `seconds`, forfeiting its live fights.</summary>
    public sealed class BanRequest : Request
    {
        public BanRequest(string @player, double? @seconds = null, string? @reason = null) : base(new Json())
        {
            Json["type"] = "ban";
            Json["player"] = Json.Of(@player);
            if (@seconds is not null) Json["seconds"] = Json.Of(@seconds);
            if (@reason is not null) Json["reason"] = Json.Of(@reason);
        }
    }

    /// <summary>Backend only. Delete a tournament. Its live fights go on, and no more are started.</summary>
    public sealed class CancelTournamentRequest : Request
    {
        public CancelTournamentRequest(string @tournament) : base(new Json())
        {
            Json["type"] = "cancel_tournament";
            Json["tournament"] = Json.Of(@tournament);
        }
    }

    /// <summary>A mode's catalog, unlike a fight's, comes with the default `loadout`, if there is one.</summary>
    public sealed class CatalogMessage : Message
    {
        internal CatalogMessage(Json json) : base(json) { }
        public string Mode => (string)Json["mode"]!;
        public Json Catalog => Json["catalog"];
        public Json Loadout => Json["loadout"];
    }

    /// <summary>Move to another team of the room that the player sits in.</summary>
    public sealed class ChooseTeamRequest : Request
    {
        public ChooseTeamRequest(long @team) : base(new Json())
        {
            Json["type"] = "choose_team";
            Json["team"] = Json.Of(@team);
        }
    }

    /// <summary>Each turn has `turn_seconds`. Any time beyond that comes out of its side's bank. The bank starts at `bank_seconds`, and gains `increment_seconds` with each later turn.</summary>
    public sealed class ClockData : Data
    {
        public ClockData(double @turnSeconds, double? @bankSeconds = null, double? @incrementSeconds = null) : base(new Json())
        {
            Json["turn_seconds"] = Json.Of(@turnSeconds);
            if (@bankSeconds is not null) Json["bank_seconds"] = Json.Of(@bankSeconds);
            if (@incrementSeconds is not null) Json["increment_seconds"] = Json.Of(@incrementSeconds);
        }
        internal ClockData(Json json) : base(json) { }
        public double TurnSeconds => (double)Json["turn_seconds"]!;
        public double? BankSeconds => Json["bank_seconds"].IsNull ? default(double?) : (double)Json["bank_seconds"]!;
        public double? IncrementSeconds => Json["increment_seconds"].IsNull ? default(double?) : (double)Json["increment_seconds"]!;
    }

    /// <summary>The players who are on the clock, and each side's bank as of its last action.</summary>
    public sealed class ClockReadingData : Data
    {
        internal ClockReadingData(Json json) : base(json) { }
        public IReadOnlyList<TimeLeftData> Waiting => Json["waiting"].Items.Select(item1 => new TimeLeftData(item1)).ToList();
        public IReadOnlyList<long>? BanksMs => Json["banks_ms"].IsNull ? default(IReadOnlyList<long>?) : Json["banks_ms"].Items.Select(item1 => (long)item1!).ToList();
    }

    /// <summary>Sent after a `watch`, and when clocks stop or start. Live `events` carry them too.</summary>
    public sealed class ClocksMessage : Message
    {
        internal ClocksMessage(Json json) : base(json) { }
        public string Fight => (string)Json["fight"]!;
        public ClockReadingData Clocks => new ClockReadingData(Json["clocks"]);
    }

    /// <summary>Open a private room. `options` are the mode's own.</summary>
    public sealed class CreateRequest : Request
    {
        public CreateRequest(string @mode, Json? @loadout = null, long? @level = null, string? @key = null, long? @team = null, Json? @options = null, ClockData? @clock = null) : base(new Json())
        {
            Json["type"] = "create";
            Json["mode"] = Json.Of(@mode);
            if (@loadout is not null) Json["loadout"] = Json.Of(@loadout);
            if (@level is not null) Json["level"] = Json.Of(@level);
            if (@key is not null) Json["key"] = Json.Of(@key);
            if (@team is not null) Json["team"] = Json.Of(@team);
            if (@options is not null) Json["options"] = Json.Of(@options);
            if (@clock is not null) Json["clock"] = Json.Of(@clock);
        }
    }

    /// <summary>Backend only. A repeated `key` gets the same tournament. `rounds` is for Swiss.</summary>
    public sealed class CreateTournamentRequest : Request
    {
        public CreateTournamentRequest(string @key, string @mode, string @format, long @startsAtMs, string? @name = null, long? @rounds = null, long? @maxPlayers = null, long? @replays = null, double? @breakSeconds = null, bool? @rated = null, Json? @options = null, ClockData? @clock = null) : base(new Json())
        {
            Json["type"] = "create_tournament";
            Json["key"] = Json.Of(@key);
            Json["mode"] = Json.Of(@mode);
            Json["format"] = Json.Of(@format);
            Json["starts_at_ms"] = Json.Of(@startsAtMs);
            if (@name is not null) Json["name"] = Json.Of(@name);
            if (@rounds is not null) Json["rounds"] = Json.Of(@rounds);
            if (@maxPlayers is not null) Json["max_players"] = Json.Of(@maxPlayers);
            if (@replays is not null) Json["replays"] = Json.Of(@replays);
            if (@breakSeconds is not null) Json["break_seconds"] = Json.Of(@breakSeconds);
            if (@rated is not null) Json["rated"] = Json.Of(@rated);
            if (@options is not null) Json["options"] = Json.Of(@options);
            if (@clock is not null) Json["clock"] = Json.Of(@clock);
        }
    }

    /// <summary>Backend only. Move the fights and players of a `node`, by default this one, to the others.</summary>
    public sealed class DrainRequest : Request
    {
        public DrainRequest(string? @node = null) : base(new Json())
        {
            Json["type"] = "drain";
            if (@node is not null) Json["node"] = Json.Of(@node);
        }
    }

    public sealed class EmoteMessage : Message
    {
        internal EmoteMessage(Json json) : base(json) { }
        public string Fight => (string)Json["fight"]!;
        public long Side => (long)Json["side"]!;
        public string Emote => (string)Json["emote"]!;
    }

    /// <summary>Enter a tournament, or change one's loadout, until it starts. Each fight is `matched`.</summary>
    public sealed class EnterRequest : Request
    {
        public EnterRequest(string @tournament, Json? @loadout = null, long? @level = null) : base(new Json())
        {
            Json["type"] = "enter";
            Json["tournament"] = Json.Of(@tournament);
            if (@loadout is not null) Json["loadout"] = Json.Of(@loadout);
            if (@level is not null) Json["level"] = Json.Of(@level);
        }
    }

    public sealed class EntrantData : Data
    {
        public EntrantData(string @player, string? @name = null, Json? @loadout = null, long? @level = null) : base(new Json())
        {
            Json["player"] = Json.Of(@player);
            if (@name is not null) Json["name"] = Json.Of(@name);
            if (@loadout is not null) Json["loadout"] = Json.Of(@loadout);
            if (@level is not null) Json["level"] = Json.Of(@level);
        }
    }

    /// <summary>Backend only. Forget a player, forfeiting its live fights.</summary>
    public sealed class EraseRequest : Request
    {
        public EraseRequest(string @player) : base(new Json())
        {
            Json["type"] = "erase";
            Json["player"] = Json.Of(@player);
        }
    }

    /// <summary>The request changed nothing, unless `code` is `unavailable`: then send it again. `until_ms` is when a `banned` player's ban ends, if it does.</summary>
    public sealed class ErrorMessage : Message
    {
        internal ErrorMessage(Json json) : base(json) { }
        public string Code => (string)Json["code"]!;
        public string Message => (string)Json["message"]!;
        public long? RetryMs => Json["retry_ms"].IsNull ? default(long?) : (long)Json["retry_ms"]!;
        public long? UntilMs => Json["until_ms"].IsNull ? default(long?) : (long)Json["until_ms"]!;
    }

    /// <summary>`seq` numbers the first event, and `at_ms` is when it happened, in Unix time.</summary>
    public sealed class EventsMessage : Message
    {
        internal EventsMessage(Json json) : base(json) { }
        public string Fight => (string)Json["fight"]!;
        public long Seq => (long)Json["seq"]!;
        public long AtMs => (long)Json["at_ms"]!;
        public IReadOnlyList<Json> Events => Json["events"].Items.Select(item1 => item1).ToList();
        public long? Mark => Json["mark"].IsNull ? default(long?) : (long)Json["mark"]!;
        public ClockReadingData? Clocks => Json["clocks"].IsNull ? default(ClockReadingData?) : new ClockReadingData(Json["clocks"]);
    }

    /// <summary>A finished fight's replay file.</summary>
    public sealed class ExportRequest : Request
    {
        public ExportRequest(string @fight) : base(new Json())
        {
            Json["type"] = "export";
            Json["fight"] = Json.Of(@fight);
        }
    }

    /// <summary>`replay` is the replay file, in base64.</summary>
    public sealed class ExportedMessage : Message
    {
        internal ExportedMessage(Json json) : base(json) { }
        public string Fight => (string)Json["fight"]!;
        public string Replay => (string)Json["replay"]!;
    }

    /// <summary>The result's fields are nil while the fight is live. Only the backend gets its `key`. `rating_changes` and the new `ratings` are by side, and nil unless the fight was rated.</summary>
    public sealed class FightRowData : Data
    {
        internal FightRowData(Json json) : base(json) { }
        public string Fight => (string)Json["fight"]!;
        public string Mode => (string)Json["mode"]!;
        public IReadOnlyList<SideData> Sides => Json["sides"].Items.Select(item1 => new SideData(item1)).ToList();
        public bool Rated => (bool)Json["rated"]!;
        public bool Private => (bool)Json["private"]!;
        public Json Options => Json["options"];
        public ClockData? Clock => Json["clock"].IsNull ? default(ClockData?) : new ClockData(Json["clock"]);
        public long Audience => (long)Json["audience"]!;
        public long StartedMs => (long)Json["started_ms"]!;
        public long? EndedMs => Json["ended_ms"].IsNull ? default(long?) : (long)Json["ended_ms"]!;
        public string? Reason => Json["reason"].IsNull ? default(string?) : (string)Json["reason"]!;
        public long? Winner => Json["winner"].IsNull ? default(long?) : (long)Json["winner"]!;
        public IReadOnlyList<long>? Winners => Json["winners"].IsNull ? default(IReadOnlyList<long>?) : Json["winners"].Items.Select(item1 => (long)item1!).ToList();
        public IReadOnlyList<long>? Absent => Json["absent"].IsNull ? default(IReadOnlyList<long>?) : Json["absent"].Items.Select(item1 => (long)item1!).ToList();
        public IReadOnlyList<long>? Places => Json["places"].IsNull ? default(IReadOnlyList<long>?) : Json["places"].Items.Select(item1 => (long)item1!).ToList();
        public IReadOnlyList<long?>? RatingChanges => Json["rating_changes"].IsNull ? default(IReadOnlyList<long?>?) : Json["rating_changes"].Items.Select(item1 => item1.IsNull ? default(long?) : (long)item1!).ToList();
        public IReadOnlyList<long?>? Ratings => Json["ratings"].IsNull ? default(IReadOnlyList<long?>?) : Json["ratings"].Items.Select(item1 => item1.IsNull ? default(long?) : (long)item1!).ToList();
        public Json Report => Json["report"];
        public bool Parked => (bool)Json["parked"]!;
        public bool Voided => (bool)Json["voided"]!;
        public string? Key => Json["key"].IsNull ? default(string?) : (string)Json["key"]!;
    }

    public sealed class FightsMessage : Message
    {
        internal FightsMessage(Json json) : base(json) { }
        public IReadOnlyList<FightRowData> Rows => Json["rows"].Items.Select(item1 => new FightRowData(item1)).ToList();
        public string? Next => Json["next"].IsNull ? default(string?) : (string)Json["next"]!;
    }

    public sealed class ForfeitRequest : Request
    {
        public ForfeitRequest(string @fight) : base(new Json())
        {
            Json["type"] = "forfeit";
            Json["fight"] = Json.Of(@fight);
        }
    }

    /// <summary>Today's content of a `mode`, or the content that a `fight` began with.</summary>
    public sealed class GetCatalogRequest : Request
    {
        public GetCatalogRequest(string? @mode = null, string? @fight = null) : base(new Json())
        {
            Json["type"] = "catalog";
            if (@mode is not null) Json["mode"] = Json.Of(@mode);
            if (@fight is not null) Json["fight"] = Json.Of(@fight);
        }
    }

    /// <summary>A player's finished fights, newest first; one's own by default.</summary>
    public sealed class GetHistoryRequest : Request
    {
        public GetHistoryRequest(string? @player = null, string? @cursor = null, long? @limit = null) : base(new Json())
        {
            Json["type"] = "history";
            if (@player is not null) Json["player"] = Json.Of(@player);
            if (@cursor is not null) Json["cursor"] = Json.Of(@cursor);
            if (@limit is not null) Json["limit"] = Json.Of(@limit);
        }
    }

    /// <summary>Look at a private room without taking a seat.</summary>
    public sealed class GetInvitationRequest : Request
    {
        public GetInvitationRequest(string @code) : base(new Json())
        {
            Json["type"] = "invitation";
            Json["code"] = Json.Of(@code);
        }
    }

    /// <summary>From the top, or `around` a player. `established` leaves out provisional ratings.</summary>
    public sealed class GetLeaderboardRequest : Request
    {
        public GetLeaderboardRequest(string @mode, string? @around = null, bool? @established = null, long? @season = null, string? @cursor = null, long? @limit = null) : base(new Json())
        {
            Json["type"] = "leaderboard";
            Json["mode"] = Json.Of(@mode);
            if (@around is not null) Json["around"] = Json.Of(@around);
            if (@established is not null) Json["established"] = Json.Of(@established);
            if (@season is not null) Json["season"] = Json.Of(@season);
            if (@cursor is not null) Json["cursor"] = Json.Of(@cursor);
            if (@limit is not null) Json["limit"] = Json.Of(@limit);
        }
    }

    /// <summary>A finished fight's row, which says what it did to its players' ratings.</summary>
    public sealed class GetResultRequest : Request
    {
        public GetResultRequest(string @fight) : base(new Json())
        {
            Json["type"] = "result";
            Json["fight"] = Json.Of(@fight);
        }
    }

    /// <summary>Backend only. Every finished fight, oldest first, none twice and none missed.</summary>
    public sealed class GetResultsRequest : Request
    {
        public GetResultsRequest(string? @cursor = null, long? @limit = null) : base(new Json())
        {
            Json["type"] = "results";
            if (@cursor is not null) Json["cursor"] = Json.Of(@cursor);
            if (@limit is not null) Json["limit"] = Json.Of(@limit);
        }
    }

    /// <summary>A tournament's rounds and standings.</summary>
    public sealed class GetTournamentRequest : Request
    {
        public GetTournamentRequest(string @tournament) : base(new Json())
        {
            Json["type"] = "tournament";
            Json["tournament"] = Json.Of(@tournament);
        }
    }

    /// <summary>Comes first. Guests send no token. With `spectate` nobody is registered or disconnected.</summary>
    public sealed class HelloRequest : Request
    {
        public HelloRequest(string? @name = null, string? @token = null, bool? @spectate = null) : base(new Json())
        {
            Json["type"] = "hello";
            if (@name is not null) Json["name"] = Json.Of(@name);
            if (@token is not null) Json["token"] = Json.Of(@token);
            if (@spectate is not null) Json["spectate"] = Json.Of(@spectate);
        }
    }

    public sealed class HistoryMessage : Message
    {
        internal HistoryMessage(Json json) : base(json) { }
        public IReadOnlyList<HistoryRowData> Rows => Json["rows"].Items.Select(item1 => new HistoryRowData(item1)).ToList();
        public string? Next => Json["next"].IsNull ? default(string?) : (string)Json["next"]!;
    }

    public sealed class HistoryRowData : Data
    {
        internal HistoryRowData(Json json) : base(json) { }
        public string Fight => (string)Json["fight"]!;
        public string Mode => (string)Json["mode"]!;
        public IReadOnlyList<SideData> Sides => Json["sides"].Items.Select(item1 => new SideData(item1)).ToList();
        public bool Rated => (bool)Json["rated"]!;
        public bool Private => (bool)Json["private"]!;
        public Json Options => Json["options"];
        public ClockData? Clock => Json["clock"].IsNull ? default(ClockData?) : new ClockData(Json["clock"]);
        public long Audience => (long)Json["audience"]!;
        public long StartedMs => (long)Json["started_ms"]!;
        public long? EndedMs => Json["ended_ms"].IsNull ? default(long?) : (long)Json["ended_ms"]!;
        public string? Reason => Json["reason"].IsNull ? default(string?) : (string)Json["reason"]!;
        public long? Winner => Json["winner"].IsNull ? default(long?) : (long)Json["winner"]!;
        public IReadOnlyList<long>? Winners => Json["winners"].IsNull ? default(IReadOnlyList<long>?) : Json["winners"].Items.Select(item1 => (long)item1!).ToList();
        public IReadOnlyList<long>? Absent => Json["absent"].IsNull ? default(IReadOnlyList<long>?) : Json["absent"].Items.Select(item1 => (long)item1!).ToList();
        public IReadOnlyList<long>? Places => Json["places"].IsNull ? default(IReadOnlyList<long>?) : Json["places"].Items.Select(item1 => (long)item1!).ToList();
        public IReadOnlyList<long?>? RatingChanges => Json["rating_changes"].IsNull ? default(IReadOnlyList<long?>?) : Json["rating_changes"].Items.Select(item1 => item1.IsNull ? default(long?) : (long)item1!).ToList();
        public IReadOnlyList<long?>? Ratings => Json["ratings"].IsNull ? default(IReadOnlyList<long?>?) : Json["ratings"].Items.Select(item1 => item1.IsNull ? default(long?) : (long)item1!).ToList();
        public Json Report => Json["report"];
        public bool Parked => (bool)Json["parked"]!;
        public bool Voided => (bool)Json["voided"]!;
        public string? Key => Json["key"].IsNull ? default(string?) : (string)Json["key"]!;
        public long Side => (long)Json["side"]!;
        public long? RatingChange => Json["rating_change"].IsNull ? default(long?) : (long)Json["rating_change"]!;
    }

    /// <summary>Backend only. Whom a fight waits for, who is connected, and which node has it.</summary>
    public sealed class InspectRequest : Request
    {
        public InspectRequest(string @fight) : base(new Json())
        {
            Json["type"] = "inspect";
            Json["fight"] = Json.Of(@fight);
        }
    }

    /// <summary>A player is `online` while it watches the fight, from `node`.</summary>
    public sealed class InspectedPlayerData : Data
    {
        internal InspectedPlayerData(Json json) : base(json) { }
        public long Side => (long)Json["side"]!;
        public string Player => (string)Json["player"]!;
        public string Name => (string)Json["name"]!;
        public bool Online => (bool)Json["online"]!;
        public string? Node => Json["node"].IsNull ? default(string?) : (string)Json["node"]!;
    }

    /// <summary>`node` has the fight, and `idle_ms` is the time since its latest command.</summary>
    public sealed class InspectionMessage : Message
    {
        internal InspectionMessage(Json json) : base(json) { }
        public string Fight => (string)Json["fight"]!;
        public string Mode => (string)Json["mode"]!;
        public string State => (string)Json["state"]!;
        public string? Node => Json["node"].IsNull ? default(string?) : (string)Json["node"]!;
        public IReadOnlyList<TimeLeftData> Waiting => Json["waiting"].Items.Select(item1 => new TimeLeftData(item1)).ToList();
        public long IdleMs => (long)Json["idle_ms"]!;
        public IReadOnlyList<InspectedPlayerData> Players => Json["players"].Items.Select(item1 => new InspectedPlayerData(item1)).ToList();
    }

    public sealed class JoinRequest : Request
    {
        public JoinRequest(string @code, Json? @loadout = null, long? @level = null, long? @team = null) : base(new Json())
        {
            Json["type"] = "join";
            Json["code"] = Json.Of(@code);
            if (@loadout is not null) Json["loadout"] = Json.Of(@loadout);
            if (@level is not null) Json["level"] = Json.Of(@level);
            if (@team is not null) Json["team"] = Json.Of(@team);
        }
    }

    /// <summary>The rows are of `season`. The mode has had `seasons`, the last of which is under way.</summary>
    public sealed class LeaderboardMessage : Message
    {
        internal LeaderboardMessage(Json json) : base(json) { }
        public IReadOnlyList<LeaderboardRowData> Rows => Json["rows"].Items.Select(item1 => new LeaderboardRowData(item1)).ToList();
        public string? Next => Json["next"].IsNull ? default(string?) : (string)Json["next"]!;
        public long? Season => Json["season"].IsNull ? default(long?) : (long)Json["season"]!;
        public long? Seasons => Json["seasons"].IsNull ? default(long?) : (long)Json["seasons"]!;
    }

    /// <summary>Equal ratings share a `rank`. A rating is `provisional` until 10 fights have moved it.</summary>
    public sealed class LeaderboardRowData : Data
    {
        internal LeaderboardRowData(Json json) : base(json) { }
        public long Rank => (long)Json["rank"]!;
        public string Player => (string)Json["player"]!;
        public string Name => (string)Json["name"]!;
        public long Rating => (long)Json["rating"]!;
        public long Fights => (long)Json["fights"]!;
        public bool Provisional => (bool)Json["provisional"]!;
    }

    /// <summary>Leave the queue or the room, or stop waiting for a rematch.</summary>
    public sealed class LeaveRequest : Request
    {
        public LeaveRequest() : base(new Json())
        {
            Json["type"] = "leave";
        }
    }

    /// <summary>Public fights, newest first: the live ones, or the `finished`.</summary>
    public sealed class ListFightsRequest : Request
    {
        public ListFightsRequest(string? @mode = null, bool? @finished = null, string? @cursor = null, long? @limit = null) : base(new Json())
        {
            Json["type"] = "fights";
            if (@mode is not null) Json["mode"] = Json.Of(@mode);
            if (@finished is not null) Json["finished"] = Json.Of(@finished);
            if (@cursor is not null) Json["cursor"] = Json.Of(@cursor);
            if (@limit is not null) Json["limit"] = Json.Of(@limit);
        }
    }

    public sealed class ListLobbiesRequest : Request
    {
        public ListLobbiesRequest() : base(new Json())
        {
            Json["type"] = "lobbies";
        }
    }

    public sealed class ListModesRequest : Request
    {
        public ListModesRequest() : base(new Json())
        {
            Json["type"] = "modes";
        }
    }

    /// <summary>Tournaments, the latest start first.</summary>
    public sealed class ListTournamentsRequest : Request
    {
        public ListTournamentsRequest(string? @mode = null, string? @state = null, string? @cursor = null, long? @limit = null) : base(new Json())
        {
            Json["type"] = "tournaments";
            if (@mode is not null) Json["mode"] = Json.Of(@mode);
            if (@state is not null) Json["state"] = Json.Of(@state);
            if (@cursor is not null) Json["cursor"] = Json.Of(@cursor);
            if (@limit is not null) Json["limit"] = Json.Of(@limit);
        }
    }

    public sealed class LobbiesMessage : Message
    {
        internal LobbiesMessage(Json json) : base(json) { }
        public IReadOnlyList<LobbyMessage> Lobbies => Json["lobbies"].Items.Select(item1 => new LobbyMessage(item1)).ToList();
    }

    /// <summary>Who waits together. `waiting` counts them; `players` names the first 20.</summary>
    public sealed class LobbyMessage : Message
    {
        internal LobbyMessage(Json json) : base(json) { }
        public string Mode => (string)Json["mode"]!;
        public string Tier => (string)Json["tier"]!;
        public IReadOnlyList<MemberData> Players => Json["players"].Items.Select(item1 => new MemberData(item1)).ToList();
        public long Waiting => (long)Json["waiting"]!;
        public long? StartsInMs => Json["starts_in_ms"].IsNull ? default(long?) : (long)Json["starts_in_ms"]!;
    }

    /// <summary>Two `seeds`, or fewer for a bye. `verdict` is nil while the last of `fights` is to be played. `winner` and `absent` hold seeds. The verdict `seed` means that no replay was left.</summary>
    public sealed class MatchData : Data
    {
        internal MatchData(Json json) : base(json) { }
        public IReadOnlyList<long> Seeds => Json["seeds"].Items.Select(item1 => (long)item1!).ToList();
        public IReadOnlyList<string> Fights => Json["fights"].Items.Select(item1 => (string)item1!).ToList();
        public string? Verdict => Json["verdict"].IsNull ? default(string?) : (string)Json["verdict"]!;
        public long? Winner => Json["winner"].IsNull ? default(long?) : (long)Json["winner"]!;
        public IReadOnlyList<long> Absent => Json["absent"].Items.Select(item1 => (long)item1!).ToList();
    }

    /// <summary>The fight's events follow, from the first.</summary>
    public sealed class MatchedMessage : Message
    {
        internal MatchedMessage(Json json) : base(json) { }
        public string Fight => (string)Json["fight"]!;
        public string Mode => (string)Json["mode"]!;
        public long Side => (long)Json["side"]!;
    }

    /// <summary>`team` is there in a room of a mode with teams.</summary>
    public sealed class MemberData : Data
    {
        internal MemberData(Json json) : base(json) { }
        public string Player => (string)Json["player"]!;
        public string Name => (string)Json["name"]!;
        public long? Team => Json["team"].IsNull ? default(long?) : (long)Json["team"]!;
    }

    /// <summary>`options` is the JSON Schema of the options that a fight of this mode may be given. `drawing` is where the page finds the mode's own drawing, relative to its own address.</summary>
    public sealed class ModeRowData : Data
    {
        internal ModeRowData(Json json) : base(json) { }
        public string Mode => (string)Json["mode"]!;
        public string Title => (string)Json["title"]!;
        public string Summary => (string)Json["summary"]!;
        public long MinPlayers => (long)Json["min_players"]!;
        public long MaxPlayers => (long)Json["max_players"]!;
        public long RulesVersion => (long)Json["rules_version"]!;
        public long TeamSize => Json["team_size"].IsNull ? 1 : (long)Json["team_size"]!;
        public Json Options => Json["options"];
        public string? Drawing => Json["drawing"].IsNull ? default(string?) : (string)Json["drawing"]!;
    }

    public sealed class ModesMessage : Message
    {
        internal ModesMessage(Json json) : base(json) { }
        public IReadOnlyList<ModeRowData> Modes => Json["modes"].Items.Select(item1 => new ModeRowData(item1)).ToList();
    }

    /// <summary>Backend only. Start a mode's ratings again, or every mode's. A repeated `key` is harmless.</summary>
    public sealed class NewSeasonRequest : Request
    {
        public NewSeasonRequest(string @key, string? @mode = null) : base(new Json())
        {
            Json["type"] = "new_season";
            Json["key"] = Json.Of(@key);
            if (@mode is not null) Json["mode"] = Json.Of(@mode);
        }
    }

    /// <summary>`head` answers a `watch` with `after`; `fight` has overtaken a `leave` or a `rematch`.</summary>
    public sealed class OkMessage : Message
    {
        internal OkMessage(Json json) : base(json) { }
        public long? Head => Json["head"].IsNull ? default(long?) : (long)Json["head"]!;
        public string? Fight => Json["fight"].IsNull ? default(string?) : (string)Json["fight"]!;
    }

    /// <summary>Leave an action for a fighter's next turn, unless it has acted since event `after`.</summary>
    public sealed class OrderRequest : Request
    {
        public OrderRequest(string @fight, string @fighter, Json @action, long @after) : base(new Json())
        {
            Json["type"] = "order";
            Json["fight"] = Json.Of(@fight);
            Json["fighter"] = Json.Of(@fighter);
            Json["action"] = Json.Of(@action);
            Json["after"] = Json.Of(@after);
        }
    }

    public sealed class OwnFightData : Data
    {
        internal OwnFightData(Json json) : base(json) { }
        public string Fight => (string)Json["fight"]!;
        public string Mode => (string)Json["mode"]!;
        public long Side => (long)Json["side"]!;
        public bool Ended => (bool)Json["ended"]!;
        public bool Parked => (bool)Json["parked"]!;
    }

    /// <summary>While `parked`, the fight waits for a server that has its rules, and its clocks stand.</summary>
    public sealed class ParkedMessage : Message
    {
        internal ParkedMessage(Json json) : base(json) { }
        public string Fight => (string)Json["fight"]!;
        public bool Parked => (bool)Json["parked"]!;
    }

    /// <summary>A heartbeat, for clients that cannot send ping frames.</summary>
    public sealed class PingRequest : Request
    {
        public PingRequest() : base(new Json())
        {
            Json["type"] = "ping";
        }
    }

    public sealed class PongMessage : Message
    {
        internal PongMessage(Json json) : base(json) { }
    }

    /// <summary>To a fight's players. After `matched` or `watch`, all are online until this says not.</summary>
    public sealed class PresenceMessage : Message
    {
        internal PresenceMessage(Json json) : base(json) { }
        public string Fight => (string)Json["fight"]!;
        public long Side => (long)Json["side"]!;
        public bool Online => (bool)Json["online"]!;
    }

    /// <summary>What only this player may see after event `seq`. It replaces the one before.</summary>
    public sealed class PrivateMessage : Message
    {
        internal PrivateMessage(Json json) : base(json) { }
        public string Fight => (string)Json["fight"]!;
        public long Seq => (long)Json["seq"]!;
        public Json View => Json["view"];
    }

    /// <summary>Sent after event `seq`. `view` holds secrets that others are not sent.</summary>
    public sealed class PromptMessage : Message
    {
        internal PromptMessage(Json json) : base(json) { }
        public string Fight => (string)Json["fight"]!;
        public long Prompt => (long)Json["prompt"]!;
        public long Seq => (long)Json["seq"]!;
        public string Fighter => (string)Json["fighter"]!;
        public Json Sheet => Json["sheet"];
        public long MsLeft => (long)Json["ms_left"]!;
        public IReadOnlyList<Json> Legal => Json["legal"].Items.Select(item1 => item1).ToList();
        public Json View => Json["view"];
    }

    public sealed class PromptClosedMessage : Message
    {
        internal PromptClosedMessage(Json json) : base(json) { }
        public string Fight => (string)Json["fight"]!;
        public long Prompt => (long)Json["prompt"]!;
        public string Reason => (string)Json["reason"]!;
    }

    /// <summary>Cancels any earlier ticket. Sent again with its `key`, it is harmless even once matched. Those who send the same secret word as `party` enter as one team, once `party_size` have.</summary>
    public sealed class QueueRequest : Request
    {
        public QueueRequest(string @mode, Json? @loadout = null, long? @level = null, string? @versus = null, string? @key = null, string? @party = null, long? @partySize = null) : base(new Json())
        {
            Json["type"] = "queue";
            Json["mode"] = Json.Of(@mode);
            if (@loadout is not null) Json["loadout"] = Json.Of(@loadout);
            if (@level is not null) Json["level"] = Json.Of(@level);
            if (@versus is not null) Json["versus"] = Json.Of(@versus);
            if (@key is not null) Json["key"] = Json.Of(@key);
            if (@party is not null) Json["party"] = Json.Of(@party);
            if (@partySize is not null) Json["party_size"] = Json.Of(@partySize);
        }
    }

    /// <summary>`fight` is there when the request's `key` has already led to one.</summary>
    public sealed class QueuedMessage : Message
    {
        internal QueuedMessage(Json json) : base(json) { }
        public string Mode => (string)Json["mode"]!;
        public string Tier => (string)Json["tier"]!;
        public string? Fight => Json["fight"].IsNull ? default(string?) : (string)Json["fight"]!;
    }

    /// <summary>Backend only. Every node reads its content folder again. Live fights keep their content.</summary>
    public sealed class ReloadRequest : Request
    {
        public ReloadRequest() : base(new Json())
        {
            Json["type"] = "reload";
        }
    }

    /// <summary>Cancels any earlier ticket. `matched` follows once all the fight's players have asked.</summary>
    public sealed class RematchRequest : Request
    {
        public RematchRequest(string @fight) : base(new Json())
        {
            Json["type"] = "rematch";
            Json["fight"] = Json.Of(@fight);
        }
    }

    /// <summary>The `sides` of a finished fight that now wait for a rematch.</summary>
    public sealed class RematchAskedMessage : Message
    {
        internal RematchAskedMessage(Json json) : base(json) { }
        public string Fight => (string)Json["fight"]!;
        public IReadOnlyList<long> Sides => Json["sides"].Items.Select(item1 => (long)item1!).ToList();
    }

    /// <summary>Backend only. Give a player a name that only another `rename` can change.</summary>
    public sealed class RenameRequest : Request
    {
        public RenameRequest(string @player, string @name) : base(new Json())
        {
            Json["type"] = "rename";
            Json["player"] = Json.Of(@player);
            Json["name"] = Json.Of(@name);
        }
    }

    public sealed class ResultMessage : Message
    {
        internal ResultMessage(Json json) : base(json) { }
        public FightRowData Row => new FightRowData(Json["row"]);
    }

    /// <summary>`next` is never nil: keep it, and ask again from there later.</summary>
    public sealed class ResultsMessage : Message
    {
        internal ResultsMessage(Json json) : base(json) { }
        public IReadOnlyList<FightRowData> Rows => Json["rows"].Items.Select(item1 => new FightRowData(item1)).ToList();
        public string Next => (string)Json["next"]!;
    }

    /// <summary>A private room, also pushed on each change. The first of `players` is the host. `level` is the host's, if its loadout has one.</summary>
    public sealed class RoomMessage : Message
    {
        internal RoomMessage(Json json) : base(json) { }
        public string Code => (string)Json["code"]!;
        public string Mode => (string)Json["mode"]!;
        public IReadOnlyList<MemberData> Players => Json["players"].Items.Select(item1 => new MemberData(item1)).ToList();
        public long Seats => (long)Json["seats"]!;
        public Json Options => Json["options"];
        public ClockData? Clock => Json["clock"].IsNull ? default(ClockData?) : new ClockData(Json["clock"]);
        public long? Level => Json["level"].IsNull ? default(long?) : (long)Json["level"]!;
    }

    /// <summary>Show an emote to a fight's players, during the fight or just after it.</summary>
    public sealed class SendEmoteRequest : Request
    {
        public SendEmoteRequest(string @fight, string @emote) : base(new Json())
        {
            Json["type"] = "emote";
            Json["fight"] = Json.Of(@fight);
            Json["emote"] = Json.Of(@emote);
        }
    }

    public sealed class SideData : Data
    {
        internal SideData(Json json) : base(json) { }
        public long Side => (long)Json["side"]!;
        public string? Player => Json["player"].IsNull ? default(string?) : (string)Json["player"]!;
        public string Name => (string)Json["name"]!;
        public bool Bot => (bool)Json["bot"]!;
        public bool Autopilot => (bool)Json["autopilot"]!;
        public long? Team => Json["team"].IsNull ? default(long?) : (long)Json["team"]!;
    }

    /// <summary>A fight as of event `seq`. `result` is its `fight_ended`, if it is over.</summary>
    public sealed class SnapshotMessage : Message
    {
        internal SnapshotMessage(Json json) : base(json) { }
        public string Fight => (string)Json["fight"]!;
        public long Seq => (long)Json["seq"]!;
        public string Mode => (string)Json["mode"]!;
        public IReadOnlyList<SideData> Sides => Json["sides"].Items.Select(item1 => new SideData(item1)).ToList();
        public Json State => Json["state"];
        public Json Result => Json["result"];
        public Json Options => Json["options"];
        public long? Mark => Json["mark"].IsNull ? default(long?) : (long)Json["mark"]!;
    }

    /// <summary>Matches name a player by its `seed`. One who is `out` gets no more fights.</summary>
    public sealed class StandingRowData : Data
    {
        internal StandingRowData(Json json) : base(json) { }
        public long Place => (long)Json["place"]!;
        public string? Player => Json["player"].IsNull ? default(string?) : (string)Json["player"]!;
        public string Name => (string)Json["name"]!;
        public long Seed => (long)Json["seed"]!;
        public double Points => (double)Json["points"]!;
        public double Buchholz => (double)Json["buchholz"]!;
        public double SonnebornBerger => (double)Json["sonneborn_berger"]!;
        public bool Out => (bool)Json["out"]!;
    }

    /// <summary>Backend only. A repeated `key` gets the same fight, or `conflict`. Bots fill empty seats.</summary>
    public sealed class StartFightRequest : Request
    {
        public StartFightRequest(string @key, string @mode, IReadOnlyList<EntrantData> @players, bool? @rated = null, bool? @private = null, Json? @options = null, ClockData? @clock = null) : base(new Json())
        {
            Json["type"] = "start_fight";
            Json["key"] = Json.Of(@key);
            Json["mode"] = Json.Of(@mode);
            Json["players"] = Json.Of(@players);
            if (@rated is not null) Json["rated"] = Json.Of(@rated);
            if (@private is not null) Json["private"] = Json.Of(@private);
            if (@options is not null) Json["options"] = Json.Of(@options);
            if (@clock is not null) Json["clock"] = Json.Of(@clock);
        }
    }

    /// <summary>The host starts its room now. Bots take the seats that the mode cannot do without.</summary>
    public sealed class StartRoomRequest : Request
    {
        public StartRoomRequest() : base(new Json())
        {
            Json["type"] = "start";
        }
    }

    public sealed class StartedMessage : Message
    {
        internal StartedMessage(Json json) : base(json) { }
        public string Fight => (string)Json["fight"]!;
    }

    public sealed class TicketData : Data
    {
        internal TicketData(Json json) : base(json) { }
        public string Mode => (string)Json["mode"]!;
        public string Tier => (string)Json["tier"]!;
        public string? Key => Json["key"].IsNull ? default(string?) : (string)Json["key"]!;
    }

    /// <summary>`ms_left` includes the side's bank. It does not run down while it is `held`.</summary>
    public sealed class TimeLeftData : Data
    {
        internal TimeLeftData(Json json) : base(json) { }
        public string Fighter => (string)Json["fighter"]!;
        public long Side => (long)Json["side"]!;
        public long MsLeft => (long)Json["ms_left"]!;
        public bool Held => (bool)Json["held"]!;
    }

    /// <summary>`rounds` are those begun so far. `winner` is a player, once it has ended with one.</summary>
    public sealed class TournamentMessage : Message
    {
        internal TournamentMessage(Json json) : base(json) { }
        public string Tournament => (string)Json["tournament"]!;
        public string Name => (string)Json["name"]!;
        public string Mode => (string)Json["mode"]!;
        public string Format => (string)Json["format"]!;
        public string State => (string)Json["state"]!;
        public long StartsAtMs => (long)Json["starts_at_ms"]!;
        public long Players => (long)Json["players"]!;
        public long MaxPlayers => (long)Json["max_players"]!;
        public bool Rated => (bool)Json["rated"]!;
        public Json Options => Json["options"];
        public ClockData? Clock => Json["clock"].IsNull ? default(ClockData?) : new ClockData(Json["clock"]);
        public long PlannedRounds => (long)Json["planned_rounds"]!;
        public IReadOnlyList<IReadOnlyList<MatchData>> Rounds => Json["rounds"].Items.Select(item2 => item2.Items.Select(item1 => new MatchData(item1)).ToList()).ToList();
        public IReadOnlyList<StandingRowData> Standings => Json["standings"].Items.Select(item1 => new StandingRowData(item1)).ToList();
        public string? Winner => Json["winner"].IsNull ? default(string?) : (string)Json["winner"]!;
    }

    public sealed class TournamentRowData : Data
    {
        internal TournamentRowData(Json json) : base(json) { }
        public string Tournament => (string)Json["tournament"]!;
        public string Name => (string)Json["name"]!;
        public string Mode => (string)Json["mode"]!;
        public string Format => (string)Json["format"]!;
        public string State => (string)Json["state"]!;
        public long StartsAtMs => (long)Json["starts_at_ms"]!;
        public long Players => (long)Json["players"]!;
        public long MaxPlayers => (long)Json["max_players"]!;
    }

    public sealed class TournamentsMessage : Message
    {
        internal TournamentsMessage(Json json) : base(json) { }
        public IReadOnlyList<TournamentRowData> Rows => Json["rows"].Items.Select(item1 => new TournamentRowData(item1)).ToList();
        public string? Next => Json["next"].IsNull ? default(string?) : (string)Json["next"]!;
    }

    /// <summary>Backend only. End a player's ban.</summary>
    public sealed class UnbanRequest : Request
    {
        public UnbanRequest(string @player) : base(new Json())
        {
            Json["type"] = "unban";
            Json["player"] = Json.Of(@player);
        }
    }

    public sealed class UnwatchRequest : Request
    {
        public UnwatchRequest(string @fight) : base(new Json())
        {
            Json["type"] = "unwatch";
            Json["fight"] = Json.Of(@fight);
        }
    }

    /// <summary>Backend only. Take back a finished fight's rating changes, and mark it as voided.</summary>
    public sealed class VoidRequest : Request
    {
        public VoidRequest(string @fight) : base(new Json())
        {
            Json["type"] = "void";
            Json["fight"] = Json.Of(@fight);
        }
    }

    /// <summary>Every event after number `after` or, without it, a snapshot and all that follows. `mark` is that of the `events` or `snapshot` that ended with event `after`.</summary>
    public sealed class WatchRequest : Request
    {
        public WatchRequest(string @fight, long? @after = null, long? @mark = null) : base(new Json())
        {
            Json["type"] = "watch";
            Json["fight"] = Json.Of(@fight);
            if (@after is not null) Json["after"] = Json.Of(@after);
            if (@mark is not null) Json["mark"] = Json.Of(@mark);
        }
    }

    /// <summary>`player` and `token` are nil for a spectator or the backend. Only the latter gets `node`. `level` is the one that a studio's token sets, which overrides any that the player asks for.</summary>
    public sealed class WelcomeMessage : Message
    {
        internal WelcomeMessage(Json json) : base(json) { }
        public string? Player => Json["player"].IsNull ? default(string?) : (string)Json["player"]!;
        public string? Name => Json["name"].IsNull ? default(string?) : (string)Json["name"]!;
        public string? Token => Json["token"].IsNull ? default(string?) : (string)Json["token"]!;
        public long HeartbeatMs => (long)Json["heartbeat_ms"]!;
        public IReadOnlyList<OwnFightData> Fights => Json["fights"].Items.Select(item1 => new OwnFightData(item1)).ToList();
        public TicketData? Ticket => Json["ticket"].IsNull ? default(TicketData?) : new TicketData(Json["ticket"]);
        public RoomMessage? Room => Json["room"].IsNull ? default(RoomMessage?) : new RoomMessage(Json["room"]);
        public string? Node => Json["node"].IsNull ? default(string?) : (string)Json["node"]!;
        public long? Level => Json["level"].IsNull ? default(long?) : (long)Json["level"]!;
    }

    /// <summary>Leave a tournament. A fight that the player has already been given goes on.</summary>
    public sealed class WithdrawRequest : Request
    {
        public WithdrawRequest(string @tournament) : base(new Json())
        {
            Json["type"] = "withdraw";
            Json["tournament"] = Json.Of(@tournament);
        }
    }

    public partial class Message
    {
        internal static Message From(Json json) => (string?)json["type"] switch
        {
            "ack" => new AckMessage(json),
            "catalog" => new CatalogMessage(json),
            "clocks" => new ClocksMessage(json),
            "emote" => new EmoteMessage(json),
            "error" => new ErrorMessage(json),
            "events" => new EventsMessage(json),
            "export" => new ExportedMessage(json),
            "fights" => new FightsMessage(json),
            "history" => new HistoryMessage(json),
            "inspection" => new InspectionMessage(json),
            "leaderboard" => new LeaderboardMessage(json),
            "lobbies" => new LobbiesMessage(json),
            "lobby" => new LobbyMessage(json),
            "matched" => new MatchedMessage(json),
            "modes" => new ModesMessage(json),
            "ok" => new OkMessage(json),
            "parked" => new ParkedMessage(json),
            "pong" => new PongMessage(json),
            "presence" => new PresenceMessage(json),
            "private" => new PrivateMessage(json),
            "prompt" => new PromptMessage(json),
            "prompt_closed" => new PromptClosedMessage(json),
            "queued" => new QueuedMessage(json),
            "rematch_asked" => new RematchAskedMessage(json),
            "result" => new ResultMessage(json),
            "results" => new ResultsMessage(json),
            "room" => new RoomMessage(json),
            "snapshot" => new SnapshotMessage(json),
            "started" => new StartedMessage(json),
            "tournament" => new TournamentMessage(json),
            "tournaments" => new TournamentsMessage(json),
            "welcome" => new WelcomeMessage(json),
            _ => new Message(json),
        };
    }
}
