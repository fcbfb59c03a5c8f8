// The parts of NUnit and the Unity Test Framework that the package's own tests call. Signatures only.
using System;
using System.Collections;

namespace NUnit.Framework
{
    public class TestAttribute : Attribute { }
    public class SetUpAttribute : Attribute { }
    public class TearDownAttribute : Attribute { }

    public static class Assert
    {
        public static void AreEqual(object expected, object actual) => throw null;
        public static void Greater(double arg1, double arg2) => throw null;
        public static void IsNull(object anObject) => throw null;
        public static void IsTrue(bool condition) => throw null;
    }

    public static class CollectionAssert
    {
        public static void AreEqual(IEnumerable expected, IEnumerable actual) => throw null;
        public static void IsEmpty(IEnumerable collection) => throw null;
    }
}

namespace UnityEngine.TestTools
{
    public class UnityTestAttribute : Attribute { }
}
