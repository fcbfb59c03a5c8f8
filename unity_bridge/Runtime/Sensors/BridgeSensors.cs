namespace Playalike
{
    /// <summary>
    /// Sensor names that Python knows. ML-Agents sorts sensors by name, so these come last and the
    /// game's own keep their input numbers in the model.
    /// </summary>
    static class BridgeSensors
    {
        public const string Prefix = "zz_";
        public const string Slider = Prefix + "persona";
        public const string Probe = Prefix + "probe";
        public const string Screen = Prefix + "screen";
    }
}
