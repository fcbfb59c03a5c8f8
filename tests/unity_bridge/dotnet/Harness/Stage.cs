extern alias standin;
using System;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;
using Playalike;
using Unity.MLAgents;
using Unity.MLAgents.Actuators;
using Unity.MLAgents.Policies;
using Unity.MLAgents.Sensors;
using UnityEngine;
using Engine = standin::StandIn.Engine;

namespace Harness
{
    /// <summary>Each action of "Walk" moves it a quarter of a unit along z. It wins at z = 5.</summary>
    sealed class Walker : KeyboardAgent
    {
        public Action Acting = () => { };
        public long BytesAllocated;

        public override void OnEpisodeBegin()
        {
            base.OnEpisodeBegin();
            transform.position = new Vector3(transform.position.x, 0, 0);
            GetComponent<PlaytestProbe>().ReportSeed(100 + CompletedEpisodes);
        }

        public override void Heuristic(in ActionBuffers actions)
        {
            var before = GC.GetAllocatedBytesForCurrentThread();
            base.Heuristic(actions);
            BytesAllocated += GC.GetAllocatedBytesForCurrentThread() - before;
        }

        public override void OnActionReceived(ActionBuffers actions)
        {
            var before = GC.GetAllocatedBytesForCurrentThread();
            base.OnActionReceived(actions);
            transform.position += new Vector3(0, 0, Value("Walk") / 4);
            BytesAllocated += GC.GetAllocatedBytesForCurrentThread() - before;
            Acting();
            if (transform.position.z >= 5)
                Win();
        }
    }

    /// <summary>What scenarios share: making things, pressing keys and letting time pass.</summary>
    static class Stage
    {
        const BindingFlags k_Private = BindingFlags.NonPublic | BindingFlags.Instance;

        /// <summary>The Agent is enabled before the components after it wake, as Unity may do.</summary>
        public static Walker Player(Action<GameObject> dress = null)
        {
            var thing = new GameObject("Player");
            thing.SetActive(false);
            var behaviour = thing.AddComponent<BehaviorParameters>();
            (behaviour.BehaviorName, behaviour.BrainParameters.VectorObservationSize) = ("Walker", 0);
            var agent = thing.AddComponent<Walker>();
            agent.Controls = new List<AgentControl>
            {
                new() { Name = "Walk", Key = KeyCode.W, OppositeKey = KeyCode.S },
                new() { Name = "Jump", Key = KeyCode.Space },
            };
            thing.AddComponent<DecisionRequester>();
            thing.AddComponent<PersonaSlider>();
            thing.AddComponent<PlaytestProbe>();
            thing.AddComponent<PersonaRecorder>();
            thing.AddComponent<GoalSensor>().LevelSize = 10;
            dress?.Invoke(thing);
            thing.SetActive(true);
            return agent;
        }

        public static T Thing<T>(float[] position) where T : Component
        {
            var thing = new GameObject("Thing");
            thing.transform.position = Point(position);
            return thing.AddComponent<T>();
        }

        public static Vector3 Point(float[] xyz) => new(xyz[0], xyz[1], xyz[2]);

        public static void Wait(int frames)
        {
            for (var frame = 0; frame < frames; frame++)
                Engine.Frame();
        }

        public static void Tap(KeyCode key)
        {
            Engine.NewKeys.Add((int)key);
            Engine.Frame();
        }

        public static void WalkToTheGoal(Agent agent)
        {
            var episodes = agent.CompletedEpisodes;
            Engine.HeldKeys.Add((int)KeyCode.W);
            for (var frame = 0; frame < 100 && agent.CompletedEpisodes == episodes; frame++)
                Engine.Frame();
            Engine.HeldKeys.Clear();
        }

        /// <summary>
        /// Inference needs the native engine. This makes Behavior Parameters claim a model, or
        /// none again, while the policy that is already there plays on.
        /// </summary>
        public static void PretendToHaveAModel(Agent agent, bool hasOne)
        {
            var model = typeof(BehaviorParameters).GetField("m_Model", k_Private);
            model.SetValue(agent.GetComponent<BehaviorParameters>(), hasOne ? Activator.CreateInstance(model.FieldType) : null);
        }

        public static List<ISensor> SensorsOf(Agent agent) =>
            (List<ISensor>)typeof(Agent).GetField("sensors", k_Private).GetValue(agent);

        /// <summary>What the stock inspector does at every repaint.</summary>
        public static void ReplaceSensors(Agent agent)
        {
            SensorsOf(agent).Clear();
            typeof(Agent).GetMethod("InitializeSensors", k_Private).Invoke(agent, null);
        }

        public static float[] Sense(SensorComponent component)
        {
            var sensor = (ArraySensor)component.CreateSensors().Single();
            sensor.Update();
            return sensor.Values.ToArray();
        }

        public static string Overlay(Component player) =>
            RecorderOverlay.Describe(player.GetComponent<PersonaRecorder>(), RecordingSession.Current, null);
    }
}
