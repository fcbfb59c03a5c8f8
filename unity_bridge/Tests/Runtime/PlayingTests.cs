using System.Collections;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using NUnit.Framework;
using Unity.MLAgents;
using Unity.MLAgents.Policies;
using Unity.MLAgents.Sensors;
using UnityEngine;
using UnityEngine.TestTools;

namespace Playalike.Tests
{
    /// <summary>What needs the real engine: physics, rendering, and the order of its messages.</summary>
    sealed class PlayingTests
    {
        readonly List<GameObject> m_Things = new List<GameObject>();
        string m_Folder;

        [SetUp]
        public void SetUp() => m_Folder = Path.Combine(Application.temporaryCachePath, Path.GetRandomFileName());

        [TearDown]
        public void TearDown()
        {
            m_Things.ForEach(Object.DestroyImmediate);
            m_Things.Clear();
            RecordingSession.Current.Interrupted = null;
            if (Academy.IsInitialized)
                Academy.Instance.Dispose();
            if (Directory.Exists(m_Folder))
                Directory.Delete(m_Folder, true);
        }

        [Test]
        public void TheMapTurnsWithTheAgentAndLeavesItOut()
        {
            var agent = Thing(Vector3.zero, typeof(BoxCollider), typeof(OccupancySensor));
            agent.transform.eulerAngles = new Vector3(0, 90, 0);
            Thing(new Vector3(2, 1, 0), typeof(SphereCollider)).transform.localScale = Vector3.one / 2;
            Physics.SyncTransforms();

            CollectionAssert.AreEqual(new[] { (2 * 5 + 3) * 5 + 4 }, OccupiedCells(agent));
        }

        [Test]
        public void APlaneUnderTheAgentFillsTheLayerBelowIt()
        {
            var agent = Thing(Vector3.up / 2, typeof(OccupancySensor));
            m_Things.Add(GameObject.CreatePrimitive(PrimitiveType.Plane));
            Physics.SyncTransforms();

            CollectionAssert.AreEqual(Enumerable.Repeat(1, 25), OccupiedCells(agent).Select(cell => cell / 5 % 5));
        }

        [Test]
        public void A2DMapSeesTaggedTriggers()
        {
            var agent = Thing(Vector3.zero, typeof(OccupancySensor));
            var map = agent.GetComponent<OccupancySensor>();
            map.Is2D = true;
            map.Classes.Add(new OccupancyClass { Tag = "Finish" });
            Thing(new Vector3(-1, 0, 0), typeof(BoxCollider2D)).GetComponent<Collider2D>().isTrigger = true;
            var finish = Thing(new Vector3(1, -2, 0), typeof(BoxCollider2D));
            finish.tag = "Finish";
            finish.GetComponent<Collider2D>().isTrigger = true;
            Physics2D.SyncTransforms();

            CollectionAssert.AreEqual(new[] { 3 * 5 + 0 }, OccupiedCells(agent));
        }

        [UnityTest]
        public IEnumerator ATakeWithTheScreenOutlivesItsAgent()
        {
            var player = Thing(Vector3.zero);
            player.SetActive(false);
            player.AddComponent<BehaviorParameters>().BrainParameters.VectorObservationSize = 0;
            player.AddComponent<KeyboardAgent>();
            player.AddComponent<DecisionRequester>().DecisionPeriod = 1;
            player.AddComponent<ScreenSensor>().Camera = player.AddComponent<Camera>();
            var recorder = player.AddComponent<PersonaRecorder>();
            recorder.Folder = m_Folder;
            player.SetActive(true);

            recorder.Choose("careful");
            recorder.StartTake();
            yield return new WaitForSeconds(0.5f);
            Object.Destroy(player);
            yield return null;

            var take = Directory.GetFiles(Path.Combine(m_Folder, "careful"), "*.demo").Single();
            Assert.Greater(TakeLength.KeptSeconds(take), 0.3);
        }

        GameObject Thing(Vector3 position, params System.Type[] components)
        {
            var thing = new GameObject("Thing", components);
            thing.transform.position = position;
            m_Things.Add(thing);
            return thing;
        }

        static IEnumerable<int> OccupiedCells(GameObject agent)
        {
            var sensor = (ArraySensor)agent.GetComponent<SensorComponent>().CreateSensors()[0];
            sensor.Update();
            return Enumerable.Range(0, sensor.Values.Count).Where(cell => sensor.Values[cell] != 0);
        }
    }
}
