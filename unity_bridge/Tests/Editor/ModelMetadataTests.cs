using NUnit.Framework;

namespace Playalike.Tests
{
    /// <summary>Only the editor has the real JsonUtility.</summary>
    sealed class ModelMetadataTests
    {
        [Test]
        public void NullsAndUnknownKeysAreHarmless()
        {
            var model = ModelMetadata.Parse(@"{""format"": 1, ""personas"": [""careful"", ""k\u00fchn""],
                ""sensors"": [{""name"": ""Goal"", ""shape"": [5], ""compressed"": false}],
                ""actions"": {""continuous"": 0, ""branches"": [3, 2], ""names"": []},
                ""timing"": null, ""fixed_mix"": null, ""later"": {""nested"": [[1, 2], null]}}");

            Assert.IsNull(model.Fault);
            CollectionAssert.AreEqual(new[] { "careful", "k\u00fchn" }, model.SliderNames);
            CollectionAssert.AreEqual(new[] { 3, 2 }, model.actions.branches);
            Assert.AreEqual("Goal (5)", model.sensors[0].ToString());
            Assert.AreEqual(0, model.timing.decision_period);
        }

        [Test]
        public void AFixedMixHasNoSliders()
        {
            var model = ModelMetadata.Parse(@"{""format"": 1, ""personas"": [""a""], ""fixed_mix"": {""a"": 1.0}}");

            CollectionAssert.IsEmpty(model.SliderNames);
        }
    }
}
