using System;
using System.Collections.Generic;
using System.Linq;
using Unity.MLAgents;
using Unity.MLAgents.Actuators;
using Unity.MLAgents.Policies;
using Unity.MLAgents.Sensors;
using UnityEditor;
using UnityEditorInternal;
using UnityEngine;

namespace Playalike
{
    /// <summary>All that stands between an object and its being recorded, trained and played.</summary>
    static class AgentChecks
    {
        public static List<Advice> Of(GameObject thing)
        {
            if (!thing.TryGetComponent<Agent>(out var agent))
            {
                return new List<Advice>
                {
                    Advice.Fault($"{thing.name} has no Agent.", "Add a Keyboard Agent", Adding<KeyboardAgent>(thing)),
                };
            }

            var shape = new AgentShape(agent);
            return Control(agent, shape).Concat(Senses(agent, shape)).Concat(Bridge(agent, shape))
                .OrderByDescending(advice => advice.IsFault)
                .ToList();
        }

        static IEnumerable<Advice> Control(Agent agent, AgentShape shape)
        {
            var behaviour = agent.GetComponent<BehaviorParameters>();
            if (!agent.TryGetComponent<DecisionRequester>(out _))
            {
                yield return Advice.Fault(
                    "The agent makes no decisions, unless your own script calls RequestDecision.",
                    "Add a Decision Requester", Adding<DecisionRequester>(agent.gameObject));
            }
            if (shape.Actions.continuous + shape.Actions.branches.Length == 0)
                yield return Advice.Fault("The agent has no actions. Set them in Behavior Parameters.");
            if (!shape.HasActuators
                && !Overrides(agent, nameof(Agent.Heuristic), typeof(ActionBuffers).MakeByRefType()))
            {
                yield return Advice.Fault("Nobody can play the agent. Override Heuristic to turn input into actions.");
            }
            if (behaviour.BehaviorType != BehaviorType.Default)
            {
                yield return Advice.Fault(
                    "Python can train and playtest only an agent whose Behavior Type is Default.",
                    "Set it to Default",
                        () => Edits.Apply(behaviour, () => behaviour.BehaviorType = BehaviorType.Default));
            }
            if (!PlayerSettings.runInBackground)
            {
                yield return Advice.Fault(
                    "Training will stall whenever Unity loses the focus.",
                    "Run in background", () => PlayerSettings.runInBackground = true);
            }
            if (agent.MaxStep == 0)
                yield return Advice.Offer("Max Step is 0, so a bot that gets stuck will stay stuck.");
        }

        static IEnumerable<Advice> Senses(Agent agent, AgentShape shape)
        {
            var behaviour = agent.GetComponent<BehaviorParameters>();
            if (behaviour.BrainParameters.VectorObservationSize > 0
                && !Overrides(agent, nameof(Agent.CollectObservations), typeof(VectorSensor)))
            {
                yield return Advice.Fault(
                    "Behavior Parameters expects vector observations, but the agent collects none.",
                    "Set their size to 0",
                    () => Edits.Apply(behaviour, () => behaviour.BrainParameters.VectorObservationSize = 0));
            }
            if (shape.Sensors.Count == 0 && !shape.HasObservables)
            {
                yield return Advice.Fault(
                    "The agent senses nothing.", "Add an Occupancy Sensor", Adding<OccupancySensor>(agent.gameObject));
            }
            foreach (var fault in ShapeChecks.Names(shape))
                yield return Advice.Fault(fault);

            var tags = agent.GetComponentsInChildren<OccupancySensor>()
                .SelectMany(sensor => sensor.Classes).Select(kind => kind.Tag);
            foreach (var tag in tags.Where(tag => !string.IsNullOrEmpty(tag)).Except(InternalEditorUtility.tags))
            {
                yield return Advice.Fault(
                    $"An Occupancy Sensor asks for the tag {tag}, which the project lacks.",
                    "Add the tag", () => InternalEditorUtility.AddTag(tag));
            }
        }

        static IEnumerable<Advice> Bridge(Agent agent, AgentShape shape)
        {
            var thing = agent.gameObject;
            var model = ModelAssets.MetadataOf(agent);
            if (model != null)
            {
                int? period =
                    agent.TryGetComponent<DecisionRequester>(out var requester) ? requester.DecisionPeriod : null;
                foreach (var fault in ShapeChecks.Fit(shape, model, period))
                    yield return Advice.Fault(fault);
                if (!model.HasFixedMix && !agent.TryGetComponent<PersonaSlider>(out _))
                {
                    yield return Advice.Fault(
                        "The model needs its sliders.", "Add a Persona Slider", Adding<PersonaSlider>(thing));
                }
            }

            if (agent.TryGetComponent<PersonaRecorder>(out var recorder))
            {
                foreach (var fault in recorder.Personas.Select(RecordingsFolder.FaultIn).Where(fault => fault != null))
                    yield return Advice.Fault(fault);
            }
            else
            {
                yield return Advice.Offer(
                    "Play cannot be recorded yet.", "Add a Persona Recorder", Adding<PersonaRecorder>(thing));
            }

            if (!agent.TryGetComponent<PlaytestProbe>(out _))
            {
                yield return Advice.Offer(
                    "Reports will have no maps, events or exceptions.", "Add a Playtest Probe",
                        Adding<PlaytestProbe>(thing));
            }
        }

        static Action Adding<T>(GameObject thing) where T : Component => () => Undo.AddComponent<T>(thing);

        static bool Overrides(Agent agent, string method, Type parameter) =>
            agent.GetType().GetMethod(method, new[] { parameter }).DeclaringType != typeof(Agent);
    }
}
