// Prints dotnet.txt from a real runtime: mcs dotnet.cs && mono dotnet.exe > dotnet.txt
using System;

class Streams {
	static void Main() {
		int[] seeds = {0, 1, 42, -42, 161803398, 161803399, 1234567890, -2000000000, int.MaxValue, -int.MaxValue, int.MinValue};
		foreach (int seed in seeds) {
			var r = new Random(seed);
			Console.Write("{0} {1} {2}", seed, r.Next(), r.Next());
			ulong sum = 0;
			var bytes = new byte[4];
			for (int i = 0; i < 10000; i++) {
				r.NextBytes(bytes);
				long[] drawn = {
					bytes[0], bytes[3], r.Next(), r.Next(i), r.Next(int.MaxValue), r.Next(-i, i),
					r.Next(-1, int.MaxValue - 1), r.Next(-1, int.MaxValue), r.Next(int.MinValue, int.MaxValue),
					BitConverter.DoubleToInt64Bits(r.NextDouble()),
				};
				foreach (long value in drawn) sum = unchecked(sum * 1000003 + (ulong)value);
			}
			Console.WriteLine(" {0}", sum);
		}
	}
}
