using System;

namespace Playalike
{
    /// <summary>Something that the window has to say about an agent, perhaps with a button.</summary>
    sealed class Advice
    {
        public readonly bool IsFault;
        public readonly string Text;
        public readonly string FixLabel;
        public readonly Action Fix;

        Advice(bool isFault, string text, string fixLabel, Action fix) =>
            (IsFault, Text, FixLabel, Fix) = (isFault, text, fixLabel, fix);

        /// <summary>Recording, training or the model will go wrong.</summary>
        public static Advice Fault(string text, string fixLabel = null, Action fix = null) =>
            new Advice(true, text, fixLabel, fix);

        /// <summary>A part that most games want.</summary>
        public static Advice Offer(string text, string fixLabel = null, Action fix = null) =>
            new Advice(false, text, fixLabel, fix);
    }
}
