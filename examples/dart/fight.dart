// Plays one arena fight against bots, over the JSON subprotocol, with only
// Dart's standard library. It carries on through any loss of the connection.
//
//   dart examples/dart/fight.dart ws://127.0.0.1:8765/ws [TOKEN]
//
// With a guest's token, it carries on that guest's fight.
import 'dart:async';
import 'dart:convert';
import 'dart:io';
import 'dart:math';

typedef Message = Map<String, dynamic>;

const finalCloseCodes = {1008, 1009, 4003, 4004};
const passingErrors = {'unavailable', 'rate_limited'};
const mostFailures = 60;
const firstAckWait = Duration(seconds: 3);
final random = Random.secure();

/// Trying again would not help.
class GaveUp implements Exception {
  GaveUp(this.why);
  final String why;
}

class Player {
  Player(this.token);

  // All that must outlive a socket. Save it, and it outlives the app too.
  String? token;
  String? fight;
  int lastEvent = 0;
  int? mark;
  final queueKey = '${random.nextInt(1 << 32)}-${random.nextInt(1 << 32)}';
  final unacknowledged = <int, Message>{};

  late WebSocket socket;
  late StreamController<dynamic> frames;
  Timer? heartbeat;
  Timer? ackDue;
  var ackWait = firstAckWait;
  bool heardSinceBeat = true;
  int failures = 0;
  bool ended = false;

  Future<void> play(String url) async {
    while (true) {
      try {
        await converse(url);
      } on IOException catch (error) {
        if (token == null) throw GaveUp('cannot reach $url: $error');
      } on TimeoutException {
        if (token == null) throw GaveUp('$url does not answer');
      }
      if (ended) return;
      if (failures >= mostFailures && fight == null)
        throw GaveUp('$url is gone');
      stderr.writeln('reconnecting after event $lastEvent');
      final longestMs = min(200 << min(failures++, 5), 5000);
      final pauseMs = longestMs ~/ 2 + random.nextInt(longestMs ~/ 2);
      await Future.delayed(Duration(milliseconds: pauseMs));
    }
  }

  /// One socket's life: until the fight ends or the link is lost.
  Future<void> converse(String url) async {
    socket = await WebSocket.connect(
      url,
      protocols: ['fracas.v1.json'],
    ).timeout(const Duration(seconds: 10));
    // Closing a dead socket waits for its peer; closing this does not.
    final frames = this.frames = StreamController();
    socket.listen(
      (frame) => frames.isClosed ? null : frames.add(frame),
      onError: (_) => frames.close(),
      onDone: frames.close,
    );
    try {
      send({'type': 'hello', 'name': 'Dart', 'token': token});
      beatEvery(const Duration(seconds: 10));
      await for (final frame in frames.stream) {
        heardSinceBeat = true;
        hear(jsonDecode(frame));
        if (ended) return;
      }
      if (finalCloseCodes.contains(socket.closeCode)) {
        throw GaveUp('the server closed with code ${socket.closeCode}');
      }
    } finally {
      heartbeat?.cancel();
      ackDue?.cancel();
      unawaited(socket.close());
    }
  }

  void hear(Message message) {
    switch (message) {
      case {'type': 'welcome'}:
        token = message['token'];
        failures = 0;
        beatEvery(Duration(milliseconds: message['heartbeat_ms']));
        for (final own in message['fights']) {
          if (!own['ended']) fight ??= own['fight'];
        }
        resume();
      case {'type': 'matched', 'fight': String id}:
        fight = id;
      case {'type': 'queued', 'fight': String id}:
        fight = id; // The key had already led to a fight.
        watch();
      case {'type': 'events', 'seq': int seq, 'events': List events}:
        // Skipping by number makes it harmless to hear an event twice.
        if (seq > lastEvent + 1) throw GaveUp('event $seq came too soon');
        for (final Message event in events.skip(lastEvent + 1 - seq)) {
          print('${++lastEvent} ${jsonEncode(event)}');
          ended = event['type'] == 'fight_ended';
        }
        if (lastEvent == seq + events.length - 1) mark = message['mark'];
      case {'type': 'prompt', 'prompt': int prompt, 'legal': List legal}:
        // Choose once: a repeated prompt gets the same answer.
        sendAct(unacknowledged[prompt] ??= act(prompt, legal.first));
      case {'type': 'ack', 're': int prompt}:
      case {'type': 'error', 'code': 'stale', 're': int prompt}:
        unacknowledged.remove(prompt);
        ackWait = firstAckWait;
        if (unacknowledged.isEmpty) ackDue?.cancel();
      case {'type': 'error', 'code': String code}:
        if (!passingErrors.contains(code)) throw GaveUp(message['message']);
        frames.close(); // Coming back repeats whatever it was.
    }
  }

  void resume() {
    if (fight == null) {
      send({
        'type': 'queue',
        'mode': 'arena',
        'versus': 'bots',
        'key': queueKey,
      });
    } else {
      watch();
      unacknowledged.values.forEach(sendAct);
    }
  }

  void watch() =>
      send({'type': 'watch', 'fight': fight, 'after': lastEvent, 'mark': mark});

  Message act(int prompt, Message action) => {
    'type': 'act',
    'id': prompt,
    'fight': fight,
    'prompt': prompt,
    'action': action,
  };

  /// With no answer, the link may be dead. Or the server is slow: wait longer.
  void sendAct(Message act) {
    send(act);
    ackDue?.cancel();
    ackDue = Timer(ackWait, () {
      ackWait *= 2;
      frames.close();
    });
  }

  void beatEvery(Duration interval) {
    heardSinceBeat = true;
    heartbeat?.cancel();
    heartbeat = Timer.periodic(interval, (_) {
      heardSinceBeat ? send({'type': 'ping'}) : frames.close();
      heardSinceBeat = false;
    });
  }

  void send(Message message) {
    if (socket.readyState == WebSocket.open) socket.add(jsonEncode(message));
  }
}

Future<void> main(List<String> arguments) async {
  final url = arguments.firstOrNull ?? 'ws://127.0.0.1:8765/ws';
  try {
    if (!url.startsWith(RegExp('wss?://')))
      throw GaveUp('$url is not a ws:// URL');
    await Player(arguments.elementAtOrNull(1)).play(url);
  } on GaveUp catch (failure) {
    stderr.writeln(failure.why);
    exitCode = 1;
  }
}
