#nullable enable
using System;

namespace Fracas
{
    /// <summary>A typed view of a JSON map. <see cref="Json"/> also has fields that are newer than this client.</summary>
    public abstract class Data
    {
        private protected Data(Json json) => Json = json;

        public Json Json { get; }

        public override string ToString() => Json.ToString();
    }

    /// <summary>What a client sends.</summary>
    public class Request : Data
    {
        public Request(Json json) : base(json) { }
    }

    /// <summary>What the server sends: a reply or a push.</summary>
    public partial class Message : Data
    {
        internal Message(Json json) : base(json) { }
    }

    /// <summary>A refusal, or the reason why the client has given up.</summary>
    public sealed class FracasException : Exception
    {
        internal FracasException(string message, string? code = null, int? closeCode = null)
            : base(message) => (Code, CloseCode) = (code, closeCode);

        internal FracasException(ErrorMessage error) : this(error.Message, error.Code) { }

        /// <summary>The protocol's error code, if the server refused.</summary>
        public string? Code { get; }

        /// <summary>The close code, if the server closed the connection.</summary>
        public int? CloseCode { get; }

        internal bool Passing => Code is "unavailable" or "rate_limited";
    }
}
