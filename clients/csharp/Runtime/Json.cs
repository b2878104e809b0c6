#nullable enable
using System;
using System.Collections;
using System.Collections.Generic;
using System.Globalization;
using System.IO;
using System.Linq;
using System.Runtime.Serialization.Json;
using System.Text;
using System.Xml;

namespace Fracas
{
    /// <summary>
    /// Any JSON value, such as an event, an action or a loadout. Write a map as
    /// <c>new Json { ["type"] = "attack" }</c>, and read one as <c>(int)sheet["life"]</c>.
    /// </summary>
    public sealed class Json
    {
        public static readonly Json Null = new Json(null);
        static readonly CultureInfo Invariant = CultureInfo.InvariantCulture;

        // Null, a bool, a long, a double, a string, a List<Json> or a Dictionary<string, Json>.
        readonly object? value;

        /// <summary>An empty map.</summary>
        public Json() : this(new Dictionary<string, Json>()) { }

        Json(object? value) => this.value = value;

        public bool IsNull => value is null;

        /// <summary>A list's items. Anything else has none.</summary>
        public IReadOnlyList<Json> Items => value as List<Json> ?? new List<Json>();

        /// <summary>A map's fields. Anything else has none.</summary>
        public IReadOnlyDictionary<string, Json> Fields =>
            value as Dictionary<string, Json> ?? new Dictionary<string, Json>();

        /// <summary>A map's field, or <see cref="Null"/> if it has no such field.</summary>
        public Json this[string key]
        {
            get => Fields.TryGetValue(key, out var found) ? found : Null;
            set => ((Dictionary<string, Json>)this.value!)[key] = value ?? Null;
        }

        public Json this[int index] => Items[index];

        public static implicit operator Json(string? text) => new Json(text);
        public static implicit operator Json(long number) => new Json(number);
        public static implicit operator Json(double number) => new Json(number);
        public static implicit operator Json(bool truth) => new Json(truth);
        public static explicit operator string?(Json json) => (string?)json.value;
        public static explicit operator int(Json json) => Convert.ToInt32(json.value, Invariant);
        public static explicit operator long(Json json) => Convert.ToInt64(json.value, Invariant);
        public static explicit operator double(Json json) => Convert.ToDouble(json.value, Invariant);
        public static explicit operator bool(Json json) => json.value is true;

        /// <summary>From a string, a number, a bool, or a list or dictionary of such.</summary>
        public static Json Of(object? plain) => plain switch
        {
            Json json => json,
            Data data => data.Json,
            null or string or bool => new Json(plain),
            int or long => Convert.ToInt64(plain, Invariant),
            float or double => new Json(Convert.ToDouble(plain, Invariant)),
            IDictionary map => new Json(map.Keys.Cast<string>().ToDictionary(key => key, key => Of(map[key]))),
            IEnumerable list => new Json(list.Cast<object>().Select(Of).ToList()),
            _ => throw new ArgumentException($"JSON cannot hold a {plain.GetType().Name}"),
        };

        // .NET Standard has one JSON reader and writer, and they present JSON as XML.
        public static Json Parse(string text)
        {
            var bytes = Encoding.UTF8.GetBytes(text);
            using var reader = JsonReaderWriterFactory.CreateJsonReader(bytes, XmlDictionaryReaderQuotas.Max);
            reader.MoveToContent();
            return Read(reader);
        }

        public override string ToString()
        {
            var bytes = new MemoryStream();
            using (var writer = JsonReaderWriterFactory.CreateJsonWriter(bytes))
            {
                writer.WriteStartElement("root");
                Write(writer);
            }
            return Encoding.UTF8.GetString(bytes.ToArray());
        }

        static Json Read(XmlReader reader)
        {
            var type = reader.GetAttribute("type");
            if (type is not ("object" or "array"))
            {
                var text = reader.ReadElementContentAsString();
                return new Json(type switch
                {
                    "string" => text,
                    "boolean" => text == "true",
                    "number" when long.TryParse(text, NumberStyles.Integer, Invariant, out var whole) => whole,
                    "number" => double.Parse(text, Invariant),
                    _ => null,
                });
            }
            var (map, list) = (new Json(), new List<Json>());
            reader.ReadStartElement();
            while (reader.IsStartElement())
            {
                if (type == "array") list.Add(Read(reader));
                else map[reader.GetAttribute("item") ?? reader.LocalName] = Read(reader);
            }
            reader.ReadEndElement();
            return type == "array" ? new Json(list) : map;
        }

        void Write(XmlWriter writer)
        {
            var (type, text) = value switch
            {
                null => ("null", null),
                string words => ("string", words),
                bool truth => ("boolean", XmlConvert.ToString(truth)),
                long whole => ("number", XmlConvert.ToString(whole)),
                double real when double.IsFinite(real) => ("number", XmlConvert.ToString(real)),
                double => throw new ArgumentException($"JSON cannot hold {value}"),
                List<Json> => ("array", null),
                _ => ("object", (string?)null),
            };
            writer.WriteAttributeString("type", type);
            if (text is not null) writer.WriteString(text);
            foreach (var item in Items)
            {
                writer.WriteStartElement("item");
                item.Write(writer);
            }
            foreach (var field in Fields)
            {
                writer.WriteStartElement("a", "item", "item");
                writer.WriteAttributeString("item", field.Key);
                field.Value.Write(writer);
            }
            writer.WriteEndElement();
        }
    }
}
