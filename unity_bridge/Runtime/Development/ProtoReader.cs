#if UNITY_EDITOR || DEVELOPMENT_BUILD
using System.IO;
using System.Text;

namespace Playalike
{
    /// <summary>
    /// Walks the fields of a protocol buffer in a file, seeking past what is not asked for. It
    /// stands in for the protobuf library, whose .demo and ONNX classes Unity keeps internal.
    /// </summary>
    sealed class ProtoReader
    {
        readonly Stream m_Stream;

        public ProtoReader(Stream stream) => m_Stream = stream;

        /// <summary>Reads a length, and returns the position at which that many bytes end.</summary>
        public long Enter(long end)
        {
            var length = ReadNumber();
            return length >= 0 && length <= end - m_Stream.Position
                ? m_Stream.Position + length
                : throw new InvalidDataException("A field runs past the end of its message.");
        }

        /// <summary>Moves to the value of the next field of this number, if one comes before `end`.</summary>
        public bool Find(int field, long end)
        {
            while (m_Stream.Position < end)
            {
                var tag = ReadNumber();
                if (tag >> 3 == field)
                    return true;
                SkipValue((int)(tag & 7), end);
            }
            return false;
        }

        public long ReadNumber()
        {
            long number = 0;
            for (var shift = 0; shift < 64; shift += 7)
            {
                var next = m_Stream.ReadByte();
                if (next < 0)
                    break;
                number |= (long)(next & 0x7f) << shift;
                if (next < 0x80)
                    return number;
            }
            throw new InvalidDataException("A number has no end.");
        }

        public string ReadText(long end)
        {
            var length = (int)(Enter(end) - m_Stream.Position);
            return Encoding.UTF8.GetString(new BinaryReader(m_Stream).ReadBytes(length));
        }

        void SkipValue(int wireType, long end)
        {
            switch (wireType)
            {
                case 0: ReadNumber(); break;
                case 1: m_Stream.Position += 8; break;
                case 2: m_Stream.Position = Enter(end); break;
                case 5: m_Stream.Position += 4; break;
                default: throw new InvalidDataException("A field is of no known type.");
            }
        }
    }
}
#endif
