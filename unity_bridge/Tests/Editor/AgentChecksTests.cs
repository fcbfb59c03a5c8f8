using System.Linq;
using NUnit.Framework;
using UnityEditor;
using UnityEngine;

namespace Playalike.Tests
{
    sealed class AgentChecksTests
    {
        GameObject m_Thing;
        bool m_RanInBackground;

        [SetUp]
        public void SetUp() =>
            (m_Thing, m_RanInBackground) = (new GameObject("Player"), PlayerSettings.runInBackground);

        [TearDown]
        public void TearDown()
        {
            Object.DestroyImmediate(m_Thing);
            PlayerSettings.runInBackground = m_RanInBackground;
        }

        [Test]
        public void TheFixesMakeABareObjectReady()
        {
            for (var presses = 0; presses < 10; presses++)
                AgentChecks.Of(m_Thing).FirstOrDefault(advice => advice.Fix != null)?.Fix();

            CollectionAssert.IsEmpty(
                AgentChecks.Of(m_Thing).Where(advice => advice.IsFault).Select(advice => advice.Text));
            Assert.IsTrue(m_Thing.TryGetComponent<PersonaSlider>(out _));
        }

        [Test]
        public void EveryWeightCanBeAnimated()
        {
            m_Thing.AddComponent<KeyboardAgent>();
            m_Thing.AddComponent<PersonaSlider>();

            var bindings = AnimationUtility.GetAnimatableBindings(m_Thing, m_Thing);

            Assert.AreEqual(
                PersonaSlider.MostPersonas, bindings.Count(binding => binding.propertyName.StartsWith("m_Weights.")));
        }
    }
}
