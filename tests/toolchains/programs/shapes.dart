// Classes, closures, collections, async code and an exception, whose trace goes to a second line.
sealed class Shape {
  double get area;
}

class Square extends Shape {
  final int side;
  Square(this.side);
  double get area => side * side.toDouble();
}

class Triangle extends Shape {
  final int base, height;
  Triangle(this.base, this.height);
  double get area => base * height / 2;
}

@pragma('wasm:never-inline')
void check(double total) {
  if (total > 100) throw StateError('too large'); // In the trace.
}

Stream<Shape> shapes() async* {
  for (var i = 1; i <= 10; i++) {
    yield i.isEven ? Square(i) : Triangle(i, i + 2);
  }
}

void main() async {
  final totals = <String, double>{};
  await for (final shape in shapes()) {
    final kind = switch (shape) { Square() => 'squares', Triangle() => 'triangles' };
    totals.update(kind, (sum) => sum + shape.area, ifAbsent: () => shape.area);
  }
  try {
    totals.values.forEach(check);
  } on StateError catch (error, trace) {
    print('$totals ${error.message}');
    print(trace);
  }
}
