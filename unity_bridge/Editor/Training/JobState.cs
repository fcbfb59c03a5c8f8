using System;
using System.Globalization;
using System.Linq;
using System.Text.RegularExpressions;

namespace Playalike
{
    /// <summary>How far a command has got, as read from what it printed.</summary>
    sealed class JobState
    {
        const int k_MostLinesShown = 12;

        static readonly Regex k_ProgressLine = new Regex(@"^.+: ([0-9]{1,3})%, .+ left\.");

        public readonly bool IsRunning;
        public readonly bool HasSucceeded;
        public readonly string Result;

        /// <summary>The last line of progress, or null before the first.</summary>
        public readonly string Progress;
        public readonly float Share;
        public readonly bool HasAskedForPlay;

        /// <summary>The latest notices, or the error.</summary>
        public readonly string Notices;

        /// <param name="status">Null while it runs, and if Python ended without running it.</param>
        public JobState(bool isRunning, long? status, string log, string result)
        {
            IsRunning = isRunning;
            HasSucceeded = status == 0;
            Result = result;
            HasAskedForPlay = log.Contains("press Play in the Unity editor");

            var lines = log.Split(new[] { '\r', '\n' }, StringSplitOptions.RemoveEmptyEntries)
                .ToLookup(k_ProgressLine.IsMatch);
            Progress = lines[true].LastOrDefault();
            if (Progress != null)
                Share = int.Parse(k_ProgressLine.Match(Progress).Groups[1].Value, CultureInfo.InvariantCulture) / 100f;

            Notices = string.Join("\n", lines[false].TakeLast(k_MostLinesShown));
            if (!isRunning && status == null)
                Notices += "\nPython ended without running the command to its end. Check the Python setting.";
            else if (log.Contains("No module named playalike_cli"))
                Notices += "\nPlayalike is not installed in this Python. Install it, or change the Python setting.";
            Notices = Notices.Trim();
        }
    }
}
